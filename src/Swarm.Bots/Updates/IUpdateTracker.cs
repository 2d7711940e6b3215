namespace Swarm.Bots.Updates;

/// <summary>What an <see cref="UpdateFeed"/> feeds.</summary>
internal interface IUpdateTracker
{
    /// <summary>Called on the bot's scheduler.</summary>
    void OnUpdate(long number, long arrivedAt, int bytes);

    /// <summary>Called from any thread, and perhaps twice for one stream.</summary>
    void OnStreamEnded();
}

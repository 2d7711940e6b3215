namespace Swarm.Abstractions;

/// <summary>What a <see cref="BotNetwork"/> needs of its bot.</summary>
internal interface INetworkOwner
{
    string Name { get; }

    ulong Seed { get; }

    TimeProvider Time { get; }

    bool HasEnded { get; }

    /// <summary>Cuts every connection of the bot. Each transport adds its own.</summary>
    Action? DropConnections { get; }

    /// <summary>Queues an action for the bot's scheduler.</summary>
    void Post(Action action);

    /// <summary>Puts a fault in the bot's story.</summary>
    void NoteFault(string text);
}

using Swarm.Abstractions;

namespace Swarm.Transport.Calls;

/// <summary>Something that a connection still owes its bot.</summary>
internal interface IPendingCall
{
    long Id { get; set; }

    /// <summary>The timestamp at which it expires. Once it has been added, it may only move later.</summary>
    long Deadline { get; }

    /// <summary>Whether it stays when the iteration fails or the grace period ends, as an accepted stream does.</summary>
    bool OutlastsIteration => false;

    /// <summary>Ends it from the bot's side, unless it has ended. Called from any thread.</summary>
    void Abandon(Ending ending);

    /// <summary>Ends it because its deadline has passed.</summary>
    void Expire();
}

namespace Swarm.Transport.Calls;

/// <summary>Something that a connection still owes its bot.</summary>
internal abstract class PendingCall
{
    public long Id { get; set; }

    /// <summary>The timestamp at which it expires. Once it has been added, it may only move later.</summary>
    public long Deadline { get; protected set; } = long.MaxValue;

    /// <summary>Whether it stays when the iteration fails or the grace period ends, as an accepted stream does.</summary>
    public virtual bool OutlastsIteration => false;

    /// <summary>Ends it from the bot's side, unless it has ended. Called from any thread.</summary>
    public abstract void Abandon(Ending ending);

    /// <summary>Ends it because its deadline has passed.</summary>
    public abstract void Expire();
}

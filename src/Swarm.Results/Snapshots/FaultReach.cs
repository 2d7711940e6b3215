namespace Swarm.Results;

/// <summary>Whether the network faults of one class of bot have had anything to act on, on one agent since the run began.</summary>
/// <param name="Bot">The class's name; empty for the run as a whole.</param>
internal sealed record FaultReach(string Bot)
{
    /// <summary>Whether a bot was given latency, jitter, a black hole, a hold or a delay.</summary>
    public bool NeedsMessages { get; init; }

    /// <summary>Whether a bot was given a drop, a bandwidth or a read speed.</summary>
    public bool NeedsSockets { get; init; }

    /// <summary>Whether a bot was given loss, duplicates or reordering.</summary>
    public bool NeedsDatagrams { get; init; }

    /// <summary>Whether a call or push of any bot of the class has passed through Swarm.</summary>
    public bool HadMessages { get; init; }

    /// <summary>Whether any has used a connection of Swarm's.</summary>
    public bool HadSockets { get; init; }

    /// <summary>A client library whose calls have gone past the connections of Swarm's, if there is one.</summary>
    public string? LibraryWithOwnSockets { get; init; }

    /// <summary>Whether any that had faults has sent or received a datagram.</summary>
    public bool HadDatagrams { get; init; }
}

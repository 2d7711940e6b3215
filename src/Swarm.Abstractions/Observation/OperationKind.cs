namespace Swarm;

/// <summary>What sort of thing an operation times.</summary>
public enum OperationKind
{
    /// <summary>One call of a scenario's <c>Run</c>.</summary>
    Iteration,

    /// <summary>A module method, or a scope opened by hand.</summary>
    Scope,

    /// <summary>Opening a connection.</summary>
    Connect,

    /// <summary>A request to the backend, up to its reply's arrival.</summary>
    Call,

    /// <summary>A message that the backend sent on a stream. It has a size and no time.</summary>
    Push,

    /// <summary>A wait for a push, for state or on the blackboard.</summary>
    Wait,

    /// <summary>A timing or count that a scenario recorded itself.</summary>
    Custom,

    /// <summary>A one-way message to the backend, up to when it has left the bot.</summary>
    Send,

    /// <summary>A job that a bot runs at a steady rate. Its time is how late it began.</summary>
    Tick,

    /// <summary>What a player sees of a tracked stream of pushes: the gap between updates, or the delay until one shows an input.</summary>
    Update,
}

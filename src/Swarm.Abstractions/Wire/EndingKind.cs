namespace Swarm.Abstractions;

/// <summary>The ways in which a connect, call or send can end, on any protocol. The kind decides how it is counted.</summary>
public enum EndingKind
{
    /// <summary>A success.</summary>
    Ok,

    /// <summary>An error that the backend answered, or that its answer caused. It is timed apart from the successes.</summary>
    Failed,

    /// <summary>The connection could not be opened, or was lost. An error, timed apart.</summary>
    Unreachable,

    /// <summary>The connection did not open in time. An error that stays in the percentiles.</summary>
    ConnectTimedOut,

    /// <summary>The connection was lost, as the scenario asked or expected. No error.</summary>
    Dropped,

    /// <summary>Its deadline passed. An error that stays in the percentiles.</summary>
    TimedOut,

    /// <summary>The scenario's own token ended it. It is counted as a timeout, and the caller sees a cancellation.</summary>
    GivenUp,

    /// <summary>The end of the run or of its iteration ended it, or it was disposed. No error, but it stays in the percentiles.</summary>
    CutOff,

    /// <summary>The bot closed the connection, or ended. Counted as <see cref="CutOff"/>; an open stream just ends.</summary>
    Closed,
}

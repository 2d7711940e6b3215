namespace Swarm.Abstractions;

/// <summary>One finished operation. Times are timestamps of the bot's <see cref="TimeProvider"/>.</summary>
internal readonly struct Sample(Operation operation, long start, long end, Outcome outcome = Outcome.Ok)
{
    public Operation Operation { get; } = operation;

    /// <summary>For a push, the same as <see cref="End"/>.</summary>
    public long Start { get; } = start;

    /// <summary>For a call or push, when it arrived in the transport, not when the scheduler got to it.</summary>
    public long End { get; } = end;

    public Outcome Outcome { get; init; } = outcome;

    public long BytesSent { get; init; }

    public long BytesReceived { get; init; }

    /// <summary>How much of the time from start to end a network fault added, in timestamp units.</summary>
    public long InjectedDelay { get; init; }

    /// <summary>The very exception that the caller gets, if it gets one, so that a failed iteration can be traced to its call.</summary>
    public Exception? Error { get; init; }

    /// <summary>What errors are grouped and expected by: a status name, an HTTP status number or a classifier's code.</summary>
    public string? ErrorCode { get; init; }

    /// <summary>The reply or push, or for a wait what it awaited. It is formatted only if a story is written.</summary>
    public object? Message { get; init; }
}

namespace Swarm;

/// <summary>How a wait for a push ended.</summary>
/// <typeparam name="T">The stream's message type.</typeparam>
public sealed class WaitResult<T>
{
    private readonly ObservedEvent<T> _event;
    private readonly WaitTimeoutException? _timeout;

    internal WaitResult(ObservedEvent<T> matched) => _event = matched;

    internal WaitResult(WaitTimeoutException timeout) => _timeout = timeout;

    /// <summary>Whether the time ran out before a push matched.</summary>
    public bool TimedOut => _timeout is not null;

    /// <summary>The push that matched.</summary>
    /// <exception cref="WaitTimeoutException">None did, which fails the run even if it is caught.</exception>
    public ObservedEvent<T> Event => _timeout is null ? _event : throw _timeout.Insist();
}

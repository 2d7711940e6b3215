namespace Swarm.Transport.WebSockets;

/// <summary>Pings a silent peer, and gives up on one that stays silent. It keeps real time, as the network does.</summary>
internal sealed class KeepAlive : IDisposable
{
    private const long NotListening = long.MaxValue;

    private readonly TransportOptions _options;
    private readonly ClientWebSocketCarrier _carrier;
    private readonly Timer _timer;
    private long _silentSince = NotListening;
    private long? _pingedAt;

    public KeepAlive(TransportOptions options, ClientWebSocketCarrier carrier)
    {
        (_options, _carrier) = (options, carrier);
        using var flow = ExecutionContext.SuppressFlow();
        _timer = new Timer(static self => ((KeepAlive)self!).Check(), this, Timeout.Infinite, Timeout.Infinite);
        _timer.Change(options.KeepAliveInterval, Timeout.InfiniteTimeSpan);
    }

    /// <summary>The reader has dealt with all that came, and waits for more.</summary>
    public void Listening() => Volatile.Write(ref _silentSince, Environment.TickCount64);

    /// <summary>The reader is busy or held up, which is no silence of the peer's.</summary>
    public void Busy() => Volatile.Write(ref _silentSince, NotListening);

    public void Dispose() => _timer.Dispose();

    private void Check()
    {
        var (now, silentSince) = (Environment.TickCount64, Volatile.Read(ref _silentSince));
        if (_pingedAt is { } pingedAt && silentSince < pingedAt)
        {
            AwaitAnswer(_options.KeepAliveTimeout - TimeSpan.FromMilliseconds(now - pingedAt));
            return;
        }

        var untilPing = _options.KeepAliveInterval - TimeSpan.FromMilliseconds(Math.Max(0, now - silentSince));
        _pingedAt = untilPing > TimeSpan.Zero ? null : now;
        if (_pingedAt is null)
        {
            _timer.Change(untilPing, Timeout.InfiniteTimeSpan);
            return;
        }

        _carrier.Ping();
        AwaitAnswer(_options.KeepAliveTimeout);
    }

    private void AwaitAnswer(TimeSpan left)
    {
        if (left <= TimeSpan.Zero)
        {
            _carrier.GiveUp();
            return;
        }

        // If the answer comes, the next ping is due an interval later, which may be well before the timeout.
        _timer.Change(left < _options.KeepAliveInterval ? left : _options.KeepAliveInterval, Timeout.InfiniteTimeSpan);
    }
}

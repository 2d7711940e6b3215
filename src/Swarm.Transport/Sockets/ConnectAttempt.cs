using System.Diagnostics;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.Sockets;

/// <summary>Times and reports one connect.</summary>
/// <param name="endpoint">Where it goes.</param>
/// <param name="bot">Null for a connection that bots share, which is not reported.</param>
/// <param name="connectionId">The id that the connection will have.</param>
internal sealed class ConnectAttempt(Endpoint endpoint, BotContext? bot, string connectionId)
{
    private readonly ActivityContext _parent = Activity.Current?.Context ?? default;
    private Activity? _span;
    private long? _start;
    private long _injected;
    private long _turnCameAt = long.MaxValue;

    public Endpoint Endpoint => endpoint;

    public BotContext? Bot => bot;

    public TimeProvider Time => bot?.Time ?? TimeProvider.System;

    public bool TimedOut { get; set; }

    /// <summary>When its turn came, or now if it still waits. That wait is Swarm's, so no call times out on it.</summary>
    public long QueuedUntil => Math.Min(Volatile.Read(ref _turnCameAt), Time.GetTimestamp());

    /// <summary>Starts the clock, once the connect's turn has come.</summary>
    public async Task Begin(CancellationToken cancellation)
    {
        var start = Time.GetTimestamp();
        Volatile.Write(ref _turnCameAt, start);
        if (bot is null)
        {
            return;
        }

        _start = start;
        _span = Reporting.StartSpan(endpoint.Connect, bot, connectionId, _parent);
        bot.Observer.OnStarted(bot, endpoint.Connect, start, null, 0);
        if (bot.Network is { } network)
        {
            await network.Handshake(cancellation).ConfigureAwait(false);
            _injected = Time.GetTimestamp() - start;
        }
    }

    public Ending Failure(Exception error) => new(StatusCode.Unavailable, TimedOut ? Outcome.Timeout : Outcome.Error, error.Message, error);

    /// <summary>Reports the connect, unless it was given up while it waited for its turn.</summary>
    public void Finish(long end, Ending ending, Exception? error)
    {
        if (bot is null || _start is not { } start)
        {
            return;
        }

        var sample = new Sample(endpoint.Connect, start, Math.Max(start, end), bot.Judge(ending.Outcome, ending.ErrorCode))
        {
            Error = error,
            ErrorCode = ending.ErrorCode,
            InjectedDelay = _injected,
        };
        bot.Report(sample, _span);
    }
}

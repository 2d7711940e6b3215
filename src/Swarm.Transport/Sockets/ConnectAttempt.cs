using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Spans;

namespace Swarm.Transport.Sockets;

/// <summary>One connect, from its wait for a turn, which is not timed, to its end.</summary>
/// <param name="endpoint">Where it goes.</param>
/// <param name="bot">Null for a connection that bots share, which is not reported.</param>
/// <param name="connectionId">The id that the connection will have.</param>
internal sealed class ConnectAttempt(Endpoint endpoint, BotWire? bot, string connectionId)
{
    private readonly ActivityContext _parent = Activity.Current?.Context ?? default;
    private long _turnCameAt = long.MaxValue;

    public Endpoint Endpoint => endpoint;

    public BotWire? Bot => bot;

    public TimeProvider Time => bot?.Time ?? TimeProvider.System;

    /// <summary>Whether its failure is thrown as gRPC callers expect it.</summary>
    public bool IsForCalls { get; init; } = true;

    public bool TimedOut { get; set; }

    /// <summary>Null until its turn has come, so a connect that is given up before that is not reported.</summary>
    public TimedOperation? Timing { get; private set; }

    /// <summary>When its turn came, or now if it still waits. That wait is Swarm's, so no call times out on it.</summary>
    public long QueuedUntil => Math.Min(Volatile.Read(ref _turnCameAt), Time.GetTimestamp());

    /// <summary>Called once the connect's turn has come.</summary>
    public async Task Begin(CancellationToken cancellation)
    {
        Volatile.Write(ref _turnCameAt, Time.GetTimestamp());
        if (bot is null)
        {
            return;
        }

        Timing = IsForCalls ? new TimedConnect(bot, endpoint.Connect) : new TimedOperation(bot, endpoint.Connect);
        Timing.Begin(connectionId: connectionId, parent: _parent);
        Timing.Span?.TagServer(endpoint.Address, endpoint.Port);

        // Opening a UDP socket sends nothing.
        if (bot.Faults is { } faults && !endpoint.IsDatagram)
        {
            await faults.Handshake(cancellation).ConfigureAwait(false);
            Timing.InjectedDelay = Time.GetTimestamp() - Timing.Start;
        }
    }

    public Ending Failure(Exception error) => new(TimedOut ? EndingKind.ConnectTimedOut : EndingKind.Unreachable, error.Message, error);

    /// <summary>Ends and reports it at once, for a connect that keeps no order with anything.</summary>
    public void Report(Ending ending)
    {
        if (Timing?.TryEnd(ending) == true)
        {
            Timing.Report();
        }
    }

    private sealed class TimedConnect(BotWire bot, Operation operation) : TimedOperation(bot, operation)
    {
        protected override Exception CreateError(Ending ending) => ending.ToRpcException();
    }
}

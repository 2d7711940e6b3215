using System.Diagnostics.CodeAnalysis;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Naming;
using Swarm.Transport.Polling;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Sessions;

/// <summary>One life of a connection, from its connect to its end. It never opens a second time.</summary>
[SuppressMessage("Design", "CA1001", Justification = "End releases all, and is reached in more ways than by disposing.")]
internal abstract class Session(BotWire bot, TransportRuntime runtime, Endpoint endpoint)
{
    // A peer answers the goodbye only once it has read all that came before it.
    public static readonly TimeSpan PatienceAfterWrites = TimeSpan.FromSeconds(5);

    private static readonly TimeSpan FlushPatience = TimeSpan.FromSeconds(1);

    private readonly Lock _gate = new();
    private readonly TaskCompletionSource _opened = new();
    private CancellationTokenSource? _connecting = new();
    private List<(ClientCall Call, OutgoingFrame Frame)>? _waiting = [];
    private TaskCompletionSource? _awaitedConnect;
    private volatile Ending? _ending;
    private volatile bool _saysGoodbye;
    private bool _hasMetBlackHole;
    private long _connectEnd;
    private FaultLane? _uplink;
    private FaultLane? _downlink;

    public BotWire Bot => bot;

    public TransportRuntime Runtime => runtime;

    public Endpoint Endpoint => endpoint;

    public string Id { get; } = TransportRuntime.NextConnectionId();

    public PendingCalls Calls { get; } = new(bot.Time);

    public Task Opened => _opened.Task;

    /// <summary>The connect that calls wait for, until it is over.</summary>
    public ConnectAttempt? Connecting { get; private set; }

    public bool HasOpened { get; private set; }

    public bool HasEnded => _ending is not null;

    /// <summary>Whether it has ended, or has been told to and waits only for its connect.</summary>
    public bool IsOver => HasEnded || _awaitedConnect is not null;

    /// <summary>How much of one stream may wait for its reader.</summary>
    public virtual int MaxUnreadBytes => SendWindow.InitialBytes;

    /// <summary>False for a message protocol, whose users get no gRPC exceptions either.</summary>
    public virtual bool CarriesCalls => true;

    /// <summary>When the frame that is being handed over had reached the machine.</summary>
    public long ArrivedAt => bot.ArrivalOf(SocketArrivedAt);

    /// <summary>The <see cref="SocketDriver.ArrivedAt"/> of what it reads.</summary>
    protected abstract long SocketArrivedAt { get; }

    /// <summary>Null until it has ended.</summary>
    protected Ending? EndedBy => _ending;

    /// <summary>Whether frames may still leave, as they do during the goodbye.</summary>
    protected bool CanTransmit => !HasEnded || _saysGoodbye;

    protected bool ExpectsDrop => Array.Exists(Calls.Snapshot(), call => call is DropWait);

    // A write completes before the connection is open, so the bot has been told that its message is on the way.
    private bool OwesMessages => bot.Faults is not { Reachable.IsCompleted: false }
        && (HasOpened || _waiting?.Exists(waiting => waiting.Frame.Step == CallStep.Message) == true);

    /// <summary>Connects on the thread pool, where the read loop inherits neither the caller's span nor its scheduler.</summary>
    public void Begin()
    {
        // Shared sockets are mostly open already, and a connect of no time would flatter the figures.
        Connecting = new ConnectAttempt(endpoint, endpoint.IsNativeGrpc && runtime.Options.ShareGrpcConnections ? null : bot, Id)
        {
            IsForCalls = CarriesCalls,
        };
        ThreadPool.UnsafeQueueUserWorkItem(start => _ = Connect(start), Connecting, preferLocal: false);
    }

    public void Send(ClientCall call, in OutgoingFrame frame)
    {
        if (Volatile.Read(ref _waiting) is null || !TryKeepUntilOpen(call, frame))
        {
            Dispatch(call, frame);
        }
    }

    public FaultLane Downlink(WireFaults faults) => Lane(ref _downlink, faults);

    public Task ExpectDrop(TimeSpan timeout)
    {
        var wait = new DropWait(this, timeout);
        Calls.Add(wait);
        if (_ending is { } ending)
        {
            wait.Abandon(ending);
        }

        return wait.Dropped;
    }

    public void Interrupt(Interruption reason)
    {
        lock (_gate)
        {
            if (!HasOpened && !(reason == Interruption.BotEnded && OwesMessages))
            {
                TryEnd(Ending.Of(reason));
            }
        }

        Calls.Interrupt(reason);
    }

    /// <summary>
    /// Ends the session with a goodbye, behind all that the bot has written. When this completes, the observer has heard all that there
    /// was to hear of it.
    /// </summary>
    public async Task Leave(Ending ending)
    {
        var patience = bot.HasEnded ? PatienceAfterWrites : Timeout.InfiniteTimeSpan;
        await BoundedWait.IgnoringErrors(patience, ConnectWithWrites()).ConfigureAwait(false);
        var open = OpenCalls();
        if (TryEnd(ending, saysGoodbye: HasOpened && bot.Faults is not { Reachable.IsCompleted: false }))
        {
            if (_saysGoodbye)
            {
                await FlushUplink().ConfigureAwait(false);
                await SayGoodbye(open).ConfigureAwait(false);
            }

            Release(open);
        }

        await Opened.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        var heard = new TaskCompletionSource();
        bot.Post(heard.SetResult);
        await heard.Task.ConfigureAwait(false);
    }

    /// <summary>Cuts the connection, as a fault of the bot's own network.</summary>
    public void Cut()
    {
        var open = OpenCalls();
        if (TryEnd(Endings.Cut(endpoint.Text)) || _saysGoodbye)
        {
            ResetSockets();
            Release(open);
        }
    }

    /// <summary>Opens the transport. If it throws, it has left nothing open.</summary>
    protected abstract Task Open(CancellationToken cancellation);

    /// <summary>Called once after <see cref="Open"/>, when the observer has been told.</summary>
    protected virtual void StartReading()
    {
    }

    /// <summary>Hears of a call as the bot starts it, which may be long before a slow network lets its first frame through.</summary>
    protected virtual void OnStarting(ClientCall call)
    {
    }

    protected abstract void Transmit(ClientCall call, in OutgoingFrame frame);

    /// <summary>Sends what is still queued, and takes leave of the peer. It ends in a bounded time, and never throws.</summary>
    /// <param name="open">The calls that the end has cut off.</param>
    protected abstract Task SayGoodbye(ClientCall[] open);

    /// <summary>Ends the sockets so that the peer sees a cut, and no orderly close. <see cref="Abort"/> follows.</summary>
    protected virtual void ResetSockets()
    {
    }

    /// <summary>Releases the transport at once. It may be called more than once, and before <see cref="Open"/> has finished.</summary>
    protected abstract void Abort();

    /// <summary>The peer or the network has ended the connection.</summary>
    protected void Lose(Exception error)
    {
        if (HasEnded)
        {
            return;
        }

        // The news travels behind the frames that a slow network still carries. Only a keep-alive gets news out of a black hole.
        if (bot.Faults is { Reachable.IsCompleted: true } faults)
        {
            Downlink(faults).Pass(MessageKind.Reply, null, 0, _ => EndAsDropped(error));
        }
        else
        {
            EndAsDropped(error);
        }
    }

    private static FaultLane Lane(ref FaultLane? lane, WireFaults faults) =>
        lane ?? Interlocked.CompareExchange(ref lane, faults.OpenLane(), null) ?? lane;

    private static OutgoingFrame Detach(in OutgoingFrame frame) =>
        frame with { Payload = frame.Payload.ToArray(), Headers = frame.Headers is { } headers ? [.. headers] : null };

    private Exception ErrorOf(Ending ending) => CarriesCalls ? ending.ToRpcException() : new IOException(ending.Detail, ending.Cause);

    private void EndAsDropped(Exception error) => End(bot.Redact(Endings.Lost(endpoint.Text, Causes.Of(error), ExpectsDrop, error)));

    private async Task Connect(ConnectAttempt attempt)
    {
        Ending? failure = null;
        try
        {
            await runtime.Dialer.InTurn(attempt, Open, _connecting!.Token).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            failure = bot.Redact(attempt.Failure(error));
        }

        lock (_gate)
        {
            failure = _ending ?? failure;
            HasOpened = failure is null;
            attempt.Timing?.TryEnd(failure ?? Ending.Ok);
            (_connecting, _connectEnd) = (null, bot.Time.GetTimestamp());
            bot.Post(() => DeliverConnect(attempt.Timing, failure));
        }

        if (failure is null)
        {
            SendWaiting();
            StartReading();
        }
        else
        {
            TryEnd(failure);
            Abort();
        }

        lock (_gate)
        {
            Connecting = null;
            _awaitedConnect?.SetResult();
        }
    }

    // The end of a bot lifts its black hole, which must not let out what that has swallowed.
    private Task FlushUplink() => _uplink is null || (bot.HasEnded && _hasMetBlackHole)
        ? Task.CompletedTask
        : BoundedWait.IgnoringErrors(FlushPatience, _uplink.Flush());

    private Task ConnectWithWrites()
    {
        lock (_gate)
        {
            return Connecting is not null && OwesMessages
                ? (_awaitedConnect ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task
                : Task.CompletedTask;
        }
    }

    private void DeliverConnect(TimedOperation? timing, Ending? failure)
    {
        timing?.Report();
        if (failure is null)
        {
            bot.ReportConnected(Id);
            _opened.SetResult();
        }
        else
        {
            // The inbox may get here first, and a caller who has heard of the failure must find the session ended.
            End(failure);
            _opened.SetException(timing?.Error ?? ErrorOf(failure));
        }
    }

    private bool TryKeepUntilOpen(ClientCall call, in OutgoingFrame frame)
    {
        lock (_gate)
        {
            _waiting?.Add((call, Detach(frame)));
            return _waiting is not null;
        }
    }

    private void SendWaiting()
    {
        while (TakeWaiting() is { Count: > 0 } batch)
        {
            foreach (var (call, frame) in batch)
            {
                if (!call.HasEnded || call.OwesMessages || frame.Step == CallStep.Cancel)
                {
                    Dispatch(call, frame);
                }
            }
        }
    }

    private List<(ClientCall Call, OutgoingFrame Frame)>? TakeWaiting()
    {
        lock (_gate)
        {
            var batch = _waiting;
            _waiting = batch is { Count: > 0 } ? [] : null;
            return batch;
        }
    }

    private void Dispatch(ClientCall call, in OutgoingFrame frame)
    {
        var isStarting = frame.Step == CallStep.Start && !call.HasEnded;
        if (isStarting)
        {
            call.LeaveOutConnect(_connectEnd);
        }

        if (_ending is { } ending)
        {
            call.Abandon(frame.Step == CallStep.Start ? TooLate(ending) : ending);
            return;
        }

        if (isStarting)
        {
            OnStarting(call);
        }

        if (bot.Faults is { } faults)
        {
            DispatchThrough(faults, call, Detach(frame));
        }
        else
        {
            Transmit(call, frame);
        }
    }

    // However expected the drop was, a call after it is not.
    protected Ending TooLate(Ending ending)
    {
        if (!HasOpened || bot.HasEnded)
        {
            return ending with { WasSent = false };
        }

        var cure = CarriesCalls ? "Connect()" : "Open with a new codec";
        var late = new Ending(EndingKind.Unreachable, $"{ending.Detail}. Call {cure} to connect again", ending.Cause);
        if (bot.WasDroppedUnasked && ending.Kind == EndingKind.Dropped && bot.CountsAsError(late))
        {
            // The scenario has not noticed, and would spin on a dead bot unless its instance were replaced.
            bot.Post(() => bot.ReportFailure(ErrorOf(late)));
        }

        return late;
    }

    private void DispatchThrough(WireFaults faults, ClientCall call, OutgoingFrame frame)
    {
        var name = frame.Step is CallStep.Start or CallStep.Message ? call.Operation.Name : null;
        var alias = frame.Step == CallStep.Message ? OperationNames.NameOf(frame.Message!) : null;
        _hasMetBlackHole |= !faults.Reachable.IsCompleted;
        var uplink = Lane(ref _uplink, faults);
        if (bot.HasEnded)
        {
            // From now on the lane discards what it carries, unless it is being flushed.
            _ = FlushUplink();
        }

        uplink.Pass(MessageKind.Request, name, frame.Payload.Length, Arrive, alias);

        void Arrive(long injected)
        {
            if (frame.Step == CallStep.Start)
            {
                call.CountDelayOfStart(injected);
            }

            if (CanTransmit)
            {
                Transmit(call, frame);
            }
        }
    }

    private void End(Ending ending)
    {
        var open = OpenCalls();
        if (TryEnd(ending))
        {
            Release(open);
        }
    }

    private ClientCall[] OpenCalls() => [.. Calls.Snapshot().OfType<ClientCall>()];

    private void Release(ClientCall[] cutOff)
    {
        _saysGoodbye = false;
        Abort();

        // A socket that bots share stays open, and these calls would go on in it.
        Array.ForEach(cutOff, call => call.Wire?.Take(new OutgoingFrame { Step = CallStep.Cancel }));
    }

    private bool TryEnd(Ending ending, bool saysGoodbye = false)
    {
        lock (_gate)
        {
            if (HasEnded)
            {
                return false;
            }

            (_saysGoodbye, _ending, _waiting) = (saysGoodbye, ending, null);
            _ = _connecting?.CancelAsync();
            if (HasOpened)
            {
                // Before the calls fail, so that the engine knows of the drop by the time an iteration ends on it.
                bot.Post(() => bot.ReportDisconnected(Id, ending.Kind == EndingKind.Unreachable ? ErrorOf(ending) : null));
            }
        }

        Calls.AbandonAll(ending);
        Calls.Dispose();
        return true;
    }
}

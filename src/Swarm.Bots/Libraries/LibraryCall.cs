using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Bots.Scheduling;

namespace Swarm.Bots.Libraries;

/// <summary>
/// One call of a client library. The bot's faults delay it before the library hears of it, and again before its caller does, unless
/// its bytes or requests have passed through them meanwhile.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "The token source holds no timer or handle, and a library may keep its token.")]
[StackTraceHidden]
internal sealed class LibraryCall<T>(LibraryBridge bridge, Operation operation, Func<CancellationToken, Task> body)
    : TimedOperation(bridge.Wire, operation), IEnclosingCall
{
    private readonly TaskCompletionSource<T> _done = new();
    private readonly CancellationTokenSource _cancellation = new();
    private readonly int _dropsBefore = bridge.Drops;

    // Inside another call of a library, that one meets the faults and encloses what lies beneath.
    private readonly bool _isNested = EnclosingCall.Of(bridge.Bot) is not null;
    private CancellationTokenRegistration _link;
    private Task? _task;
    private long _invokedAt;
    private int? _usesBefore;
    private int _legsPaid;
    private bool _wasDelayedInside;
    private bool _hasWaited;
    private bool _hasReturned;
    private StrongBox<Sample>? _failedPart;
    private Exception? _thrown;
    private T? _reply;

    public BotContext Owner => bridge.Bot;

    public bool IsPending => !_hasReturned && Ending is null;

    public Task<T> Run(object? request, CancellationToken cancellation)
    {
        Owner.NamesLibraryMessages = true;
        Begin(request);
        bridge.Add(this);
        _link = AbandonOn(cancellation);
        if (Ending is null && !_isNested && Owner.Network is { } network)
        {
            SendThrough(network);
        }
        else
        {
            Invoke();
        }

        return _done.Task;
    }

    public bool Absorb(in Sample inner, bool isPart)
    {
        lock (_done)
        {
            if (!IsPending)
            {
                // What is cancelled with a call that was given up is no second error.
                return !_hasReturned;
            }

            InjectedDelay += inner.InjectedDelay;
            _wasDelayedInside |= inner.InjectedDelay > 0;
            if (isPart)
            {
                (BytesSent, BytesReceived) = (BytesSent + inner.BytesSent, BytesReceived + inner.BytesReceived);
                var isFirstError = inner.ErrorCode is not null && _failedPart?.Value.Outcome is not (Outcome.Error or Outcome.Timeout);
                _failedPart = isFirstError ? new(inner) : _failedPart;
            }

            return true;
        }
    }

    public override void Abandon(Ending ending)
    {
        if (Finish(ending))
        {
            _ = _cancellation.CancelAsync();
        }
    }

    public override void Deliver()
    {
        _link.Unregister();
        bridge.Remove(this);
        if (Error is null)
        {
            Report(_reply, HiddenError() ?? (_reply is null ? null : bridge.Rules?.ErrorIn(_reply, Operation, Bot)));
            _done.SetResult(_reply!);
            return;
        }

        Report();
        if (Owner.WasDroppedUnasked && Bot.CountsAsError(Ending!))
        {
            // The scenario has not noticed the drop, and would spin on a dead bot unless its instance were replaced.
            Bot.ReportFailure(Error);
        }

        _done.SetException(Error);
    }

    // The caller gets the library's own exception, so that its catch blocks work as they would without Swarm.
    protected override Exception CreateError(Ending ending) => ending.Cause is not null && _thrown is not null
        ? _thrown
        : base.CreateError(ending);

    private void SendThrough(BotNetwork network)
    {
        // A bot with a transport may send the request on that, which delays it. If it does not, the reply makes up for both legs.
        _legsPaid = Owner.HasTransport ? 0 : 1;
        var flow = ExecutionContext.Capture();
        bridge.Lane(MessageKind.Request, network).Pass(MessageKind.Request, Operation.Name, 0, new Exposure(_legsPaid, true), delay =>
        {
            InjectedDelay += delay;
            Bot.Post(flow is null ? Invoke : () => ExecutionContext.Run(flow, static call => ((LibraryCall<T>)call!).Invoke(), this));
        });
    }

    private void Invoke()
    {
        if (Ending is not null)
        {
            return;
        }

        var (outerCall, outerSpan, outerFlow) = (EnclosingCall.Current, Activity.Current, ExecutionContext.Capture());
        (EnclosingCall.Current, Activity.Current) = (_isNested ? outerCall : this, Span ?? outerSpan);
        (_invokedAt, _usesBefore) = Owner.Network is null ? (Start, null) : (Bot.Time.GetTimestamp(), (int?)Owner.UsesOfFaults);
        try
        {
            using var mainThread = BotSynchronizationContext.Install(bridge.MainThread);
            _task = body(_cancellation.Token) ?? throw new InvalidOperationException($"{Operation.Name} returned null, not a task.");
        }
        catch (Exception error)
        {
            _task = Task.FromException(error);
        }

        // Setting the two back allocates a new context, so that is only for a caller who has suppressed the flow.
        if (outerFlow is null)
        {
            (EnclosingCall.Current, Activity.Current) = (outerCall, outerSpan);
        }
        else
        {
            ExecutionContext.Restore(outerFlow);
        }

        _hasWaited = !_task.IsCompleted;
        if (_hasWaited)
        {
            // So that the reply keeps its place among the pushes which the library's thread hands over, and is timed there.
            InlineContinuation.After(_task, OnReturned);
        }
        else
        {
            OnReturned();
        }
    }

    private void OnReturned()
    {
        if (Read(_task!) is not { } ending)
        {
            return;
        }

        if (!_isNested && Owner.Network is { } network)
        {
            ReplyThrough(network, ending);
        }
        else
        {
            Finish(ending);
        }
    }

    private void ReplyThrough(BotNetwork network, Ending ending)
    {
        var onSockets = Owner.Lent.DelayOfCall(_invokedAt);
        NoteRoute(ending, isOnSockets: onSockets is not null || Owner.UsesOfFaults != _usesBefore);
        InjectedDelay = Math.Min(InjectedDelay + (onSockets ?? 0), Bot.Time.GetTimestamp() - Start);
        var exposure = new Exposure(_wasDelayedInside || onSockets is not null ? 0 : 2 - _legsPaid, true);
        bridge.Lane(MessageKind.Reply, network).Pass(MessageKind.Reply, Operation.Name, 0, exposure, delay =>
        {
            InjectedDelay += delay;
            Finish(ending);
        });
    }

    // Only a result that was waited for must have come from a server. Any other call may just have queued a message for later.
    private void NoteRoute(Ending ending, bool isOnSockets)
    {
        var wasAnswered = _hasWaited && ending.Kind == EndingKind.Ok && typeof(T) != typeof(NoReply);
        if (_usesBefore is not null && Operation.Kind == OperationKind.Call && (isOnSockets || wasAnswered))
        {
            Owner.Lent.Routes.Note(Operation, wentPast: !isOnSockets);
        }
    }

    // Null if the call has been given up.
    private Ending? Read(Task task)
    {
        lock (_done)
        {
            _hasReturned = Ending is null;
        }

        try
        {
            task.GetAwaiter().GetResult();
            _reply = task is Task<T> replied ? replied.Result : default;
            return _hasReturned ? Ending.Ok : null;
        }
        catch (Exception error)
        {
            _thrown = error;
            var ending = _hasReturned ? LibraryErrors.Read(error, _failedPart?.Value, Owner) : null;
            var wasDropped = bridge.Drops != _dropsBefore || (bridge.AwaitedDrops > 0 && ending?.Kind != EndingKind.Failed);
            return ending is null ? null
                : IsLeftOver ? ending with { Kind = EndingKind.Closed }
                : wasDropped ? ending with { Kind = EndingKind.Dropped }
                : ending;
        }
    }

    // A library that answers although one of its requests has failed must not hide that.
    private Ending? HiddenError() => _failedPart?.Value is { Outcome: Outcome.Error or Outcome.Timeout } part
        ? new Ending(part.Outcome == Outcome.Error ? EndingKind.Failed : EndingKind.TimedOut, part.Error?.Message ?? "", part.Error)
        {
            Code = part.ErrorCode,
        }
        : null;
}

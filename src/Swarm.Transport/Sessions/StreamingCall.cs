using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Sessions;

/// <summary>A call on which the server streams: one sample when it is accepted or refused, and one push sample for each message.</summary>
internal sealed class StreamingCall<TResponse>(Session session, IMethod method, Marshaller<TResponse> marshaller)
    : ClientCall(session, method), IAsyncStreamReader<TResponse>, IObservedReader
    where TResponse : class
{
    private static readonly Task<bool> More = Task.FromResult(true);
    private static readonly Task<bool> NoMore = Task.FromResult(false);

    private readonly Queue<Push> _unread = new();
    private ReceiveWindow _window;
    private Push? _current;
    private TaskCompletionSource<bool>? _reader;
    private CancellationTokenRegistration _readCancellation;
    private Task<bool>? _end;
    private TaskCompletionSource? _acceptance;
    private long _lastHeardAt;
    private bool _isSent;
    private volatile bool _isAccepted;

    public TResponse Current => _current?.Message ?? throw new InvalidOperationException("Call MoveNext before reading Current.");

    public int CurrentBytes => _current?.WireBytes ?? 0;

    public long CurrentArrivedAt => _current?.ArrivedAt ?? 0;

    public bool EndWasExpected { get; private set; }

    public override bool OutlastsIteration => _isAccepted;

    string IObservedReader.Method => Operation.Name;

    public Task<bool> MoveNext(CancellationToken cancellationToken)
    {
        if (cancellationToken.IsCancellationRequested)
        {
            AbandonOn(cancellationToken);
            return Task.FromException<bool>(Error ?? Endings.CancelledByCaller.ToRpcException(Operation.Name));
        }

        Push? next;
        lock (_unread)
        {
            if (_reader is not null)
            {
                throw new InvalidOperationException($"{Operation.Name} is being read already. Await each MoveNext before the next.");
            }

            if (!_unread.TryDequeue(out next))
            {
                _readCancellation = _end is null ? AbandonOn(cancellationToken) : default;
                return _end ?? (_reader = new()).Task;
            }
        }

        MakeCurrent(next);
        return More;
    }

    public Task AcceptOnceSent()
    {
        lock (_unread)
        {
            if (WasAccepted || _end is not null)
            {
                return WasAccepted ? Task.CompletedTask : _end!;
            }

            _acceptance ??= new();
            AcceptIfAskedAndSent();
            return _acceptance.Task;
        }
    }

    public override void OnStartSent()
    {
        lock (_unread)
        {
            _isSent = true;
            AcceptIfAskedAndSent();
        }
    }

    public override void Abandon(Ending ending)
    {
        if (!_isAccepted)
        {
            base.Abandon(ending);
            return;
        }

        // Cancelling is also how gRPC closes a stream. Code that does so runs in a task, and the timer of a token does not.
        var isTimeout = ending.Kind == EndingKind.GivenUp && _reader is not null && Task.CurrentId is null;
        base.Abandon(ending.Kind == EndingKind.GivenUp && !isTimeout ? Endings.CancelledByCaller : ending with { WasSent = true });
    }

    protected override object Parse(in IncomingFrame frame) => frame.Read(marshaller);

    protected override (MessageKind Kind, string? Name) Identify(in IncomingFrame frame) => frame.Message is { } push
        ? (MessageKind.Push, Session.Runtime.Names.OfPush(push).Name)
        : (MessageKind.Reply, frame.Credit > 0 ? null : Operation.Name);

    protected override void Take(in Arrival arrival, long injected)
    {
        var frame = arrival.Frame;

        // A push may have been kept for this stream since before it began, and a status may be Swarm's own word for a failure.
        var now = frame is { Status: not null, Message: null } ? Bot.Time.GetTimestamp() : Math.Max(Start, Session.ArrivedAt);
        _lastHeardAt = now;
        var ownBytes = frame.Message is null ? arrival.WireBytes : 0;
        if (_isAccepted)
        {
            CountLate(ownBytes);
        }
        else
        {
            BytesReceived = ownBytes;
            CountDelayOfReply(injected);
        }

        if (ArrivedHeaders is null && frame is not { Status.StatusCode: not StatusCode.OK, Headers: null, Message: null })
        {
            ArrivedHeaders = frame.Headers ?? Metadata.Empty;
            Accept(now);
        }

        if (frame.Message is TResponse message)
        {
            if (!_window.Admit(arrival.PayloadBytes, Session.MaxUnreadBytes))
            {
                var detail = $"More than {Session.MaxUnreadBytes} bytes arrived that the bot has not read";
                Abandon(GrpcEndings.Of(new Status(StatusCode.ResourceExhausted, detail)));
                return;
            }

            Bot.Post(new Push(this, message, arrival.PayloadBytes, arrival.WireBytes, now, injected), now);
        }

        if (frame.Status is { } status)
        {
            Conclude(status, frame.Trailers);
        }
    }

    protected override void DeliverEnd(Ending ending)
    {
        var quiet = Error is null || (WasAccepted && ending.Kind == EndingKind.Closed);
        EndWasExpected = Error is not null && !Bot.CountsAsError(ending);
        if (WasAccepted)
        {
            // A read that timed out is timed by the silence before it.
            LeaveOutUntil(_lastHeardAt);
        }

        TagStatus(ending);
        Report();
        TaskCompletionSource<bool>? reader;
        lock (_unread)
        {
            _end = quiet ? NoMore : Task.FromException<bool>(Error!);
            reader = TakeReader();
            if (ending.Kind is EndingKind.GivenUp or EndingKind.CutOff or EndingKind.Closed)
            {
                _unread.Clear();
            }
        }

        DeliverHeaders();
        if (!WasAccepted)
        {
            _acceptance?.SetFromTask(_end);
        }

        reader?.SetFromTask(_end);
    }

    private void CountLate(int bytes)
    {
        if (bytes > 0)
        {
            Bot.CountBytes(Operation, 0, bytes);
        }
    }

    private void AcceptIfAskedAndSent()
    {
        if (_isSent && _acceptance is not null && !_isAccepted)
        {
            Accept(_lastHeardAt = Bot.Time.GetTimestamp());
        }
    }

    private void Accept(long now)
    {
        _isAccepted = true;
        Bot.Post(() => DeliverAcceptance(now));
    }

    // It runs twice if the server's headers come after the stream was taken as accepted.
    private void DeliverAcceptance(long acceptedAt)
    {
        if (_end is not null)
        {
            return;
        }

        if (!WasAccepted)
        {
            TagStatus(Ending.Ok);
            ReportAccepted(acceptedAt);
        }

        TaskCompletionSource? acceptance;
        lock (_unread)
        {
            acceptance = _acceptance;
        }

        if (ArrivedHeaders is not null)
        {
            DeliverHeaders();
        }

        acceptance?.TrySetResult();
    }

    private void DeliverPush(Push push)
    {
        Bot.ReportPush(Session.Runtime.Names.OfPush(push.Message), push.Message, push.WireBytes, push.ArrivedAt, push.Injected);
        TaskCompletionSource<bool>? reader;
        lock (_unread)
        {
            reader = TakeReader();
            if (reader is null && _end is null)
            {
                _unread.Enqueue(push);
            }
        }

        if (reader is not null)
        {
            MakeCurrent(push);
            reader.SetResult(true);
        }
    }

    private TaskCompletionSource<bool>? TakeReader()
    {
        var reader = _reader;
        _reader = null;
        _readCancellation.Unregister();
        return reader;
    }

    private void MakeCurrent(Push push)
    {
        _current = push;
        if (_window.Consume(push.PayloadBytes) is > 0 and var credit && !HasEnded)
        {
            Send(CallStep.Credit, credit: credit);
        }
    }

    private sealed record Push(
        StreamingCall<TResponse> Call, TResponse Message, int PayloadBytes, int WireBytes, long ArrivedAt, long Injected) : IInboxItem
    {
        public void Deliver() => Call.DeliverPush(this);
    }
}

using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Connections;
using Swarm.Transport.Frames;

namespace Swarm.Transport.Calls;

/// <summary>A call on which the server streams: one sample when it is accepted or refused, and one push sample for each message.</summary>
internal sealed class StreamingCall<TResponse>(Session session, IMethod method, Marshaller<TResponse> marshaller)
    : ClientCall(session, method), IAsyncStreamReader<TResponse>, IObservedStream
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
    private bool _reported;

    public TResponse Current => _current?.Message ?? throw new InvalidOperationException("Call MoveNext before reading Current.");

    public int CurrentBytes => _current?.WireBytes ?? 0;

    public long CurrentArrivedAt => _current?.ArrivedAt ?? 0;

    public bool EndWasExpected { get; private set; }

    public override bool OutlastsIteration => ArrivedHeaders is not null;

    string IObservedStream.Method => Operation.Name;

    public Task<bool> MoveNext(CancellationToken cancellationToken)
    {
        if (cancellationToken.IsCancellationRequested)
        {
            Cancel();
            return Task.FromException<bool>(Error ?? Ending.CancelledByCaller.ToException(Operation.Name));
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
                _readCancellation = _end is null ? CancelOn(cancellationToken) : default;
                return _end ?? (_reader = new()).Task;
            }
        }

        MakeCurrent(next);
        return More;
    }

    protected override object Parse(in IncomingFrame frame) => frame.Read(marshaller);

    protected override (MessageKind Kind, string? Name) Identify(in IncomingFrame frame) => frame.Message is { } push
        ? (MessageKind.Push, Session.Runtime.Names.OfPush(push).Name)
        : (MessageKind.Reply, frame.Credit > 0 ? null : Operation.Name);

    protected override void Take(in Arrival arrival, long injected)
    {
        var frame = arrival.Frame;
        var now = Bot.Time.GetTimestamp();
        var ownBytes = frame.Message is null ? arrival.WireBytes : 0;
        if (ArrivedHeaders is not null)
        {
            CountLate(ownBytes);
        }
        else
        {
            (BytesReceived, InjectedIn) = (ownBytes, injected);
            if (frame is not { Status.StatusCode: not StatusCode.OK, Headers: null, Message: null })
            {
                Accept(frame.Headers, now);
            }
        }

        if (frame.Message is TResponse message)
        {
            if (!_window.Admit(arrival.PayloadBytes, Session.MaxUnreadBytes))
            {
                var detail = $"More than {Session.MaxUnreadBytes} bytes arrived that the bot has not read";
                Abandon(new Ending(StatusCode.ResourceExhausted, Outcome.Error, detail));
                return;
            }

            Bot.Inbox.Post(new Push(this, message, arrival.PayloadBytes, arrival.WireBytes, now, injected), now);
        }

        if (frame.Status is { } status)
        {
            Finish(Ending.Of(status), frame.Trailers);
        }
    }

    protected override void DeliverEnd(Ending ending, Outcome outcome)
    {
        var quiet = Error is null || (_reported && ending.EndsStreamsQuietly);
        EndWasExpected = outcome is Outcome.Expected or Outcome.Cancelled;
        if (!_reported)
        {
            _reported = true;
            Report(EndedAt, outcome, Error, ending.ErrorCode, null);
        }
        else if (outcome is Outcome.Error or Outcome.Timeout)
        {
            Bot.Report(new Sample(Operation, EndedAt, EndedAt, Outcome.Broke) { Error = Error, ErrorCode = ending.ErrorCode }, null);
        }

        TaskCompletionSource<bool>? reader;
        lock (_unread)
        {
            _end = quiet ? NoMore : Task.FromException<bool>(Error!);
            reader = TakeReader();
            if (outcome == Outcome.Cancelled)
            {
                _unread.Clear();
            }
        }

        DeliverHeaders();
        reader?.SetFromTask(_end);
    }

    private void CountLate(int bytes)
    {
        if (bytes > 0)
        {
            Bot.Observer.OnBytes(Bot, Operation, 0, bytes);
        }
    }

    private void Accept(Metadata? headers, long now)
    {
        ArrivedHeaders = headers ?? Metadata.Empty;
        Bot.Inbox.Post(() =>
        {
            if (!_reported)
            {
                _reported = true;
                Report(now, Outcome.Ok, null, null, null);
                DeliverHeaders();
            }
        });
    }

    private void DeliverPush(Push push)
    {
        Bot.Observer.OnFinished(Bot, new Sample(Session.Runtime.Names.OfPush(push.Message), push.ArrivedAt, push.ArrivedAt)
        {
            BytesReceived = push.WireBytes,
            InjectedDelay = push.Injected,
            Message = push.Message,
        });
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

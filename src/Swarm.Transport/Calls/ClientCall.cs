using System.Diagnostics;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Connections;
using Swarm.Transport.Frames;

namespace Swarm.Transport.Calls;

/// <summary>
/// The bot's side of a gRPC call, on any transport. Frames reach it on transport threads, which stop its clock. All that the bot
/// and its observer see of it happens in the inbox, in the order of arrival.
/// </summary>
internal abstract class ClientCall(Session session, IMethod method) : PendingCall, IInboxItem
{
    private TimeSpan? _timeout;
    private bool _hasOwnDeadline;
    private CancellationTokenRegistration _cancellation;
    private Activity? _span;
    private long _bytesSent;
    private long _injectedOut;
    private Ending? _ending;
    private Metadata? _trailers;
    private Metadata? _headers;
    private TaskCompletionSource<Metadata>? _headersWaiter;

    public IMethod Method => method;

    public Operation Operation { get; } = session.Runtime.Names.OfCall(method);

    public IWireCall? Wire { get; set; }

    /// <summary>Null unless the client streams its requests.</summary>
    public SendWindow? Window { get; } = method.Type is MethodType.ClientStreaming or MethodType.DuplexStreaming ? new() : null;

    public bool HasEnded => _ending is not null;

    /// <summary>What the caller gets, once the call has ended in any other way than OK.</summary>
    public RpcException? Error { get; private set; }

    public long Start { get; private set; }

    protected Session Session => session;

    protected BotContext Bot => session.Bot;

    protected long EndedAt { get; private set; }

    protected long BytesReceived { get; set; }

    protected long InjectedIn { get; set; }

    public void Begin(in CallOptions options, string? token, object? request, ReadOnlyMemory<byte> payload)
    {
        Start = Bot.Time.GetTimestamp();
        _hasOwnDeadline = options.Deadline < DateTime.MaxValue;
        _timeout = _hasOwnDeadline ? options.Deadline!.Value.ToUniversalTime() - Bot.Time.GetUtcNow().UtcDateTime
            : method.Type == MethodType.Unary ? session.Runtime.Options.CallTimeout
            : null;
        Deadline = _timeout is { } timeout ? Bot.Time.After(Start, timeout) : long.MaxValue;
        _span = Reporting.StartSpan(Operation, Bot, session.Id)?.SetTag("rpc.system.name", "grpc").SetTag("rpc.method", Operation.Name);
        Bot.Observer.OnStarted(Bot, Operation, Start, request, payload.Length);
        session.Calls.Add(this);
        if (options.CancellationToken.IsCancellationRequested)
        {
            Finish(Ending.CancelledByCaller);
            return;
        }

        session.Send(this, new OutgoingFrame
        {
            Step = CallStep.Start,
            CallId = Id,
            Method = method,
            Message = request,
            Payload = payload,
            Headers = options.Headers,
            Token = token is null || options.Headers?.Get("authorization") is not null ? null : token,
            TraceParent = Reporting.TraceParent(_span),
            Timeout = _hasOwnDeadline ? _timeout : null,
        });
        _cancellation = CancelOn(options.CancellationToken);
        if (HasEnded)
        {
            _cancellation.Unregister();
        }
    }

    /// <summary>Starts the clock anew for a call that has waited for its connection, since that wait is timed as a connect.</summary>
    public void Restart(long now)
    {
        Start = now;
        if (!_hasOwnDeadline && _timeout is { } timeout)
        {
            Deadline = Bot.Time.After(now, timeout);
        }
    }

    public void Send(CallStep step, object? message = null, ReadOnlyMemory<byte> payload = default, int credit = 0) => session.Send(
        this, new OutgoingFrame { Step = step, CallId = Id, Method = method, Message = message, Payload = payload, Credit = credit });

    public void CountSent(CallStep step, int bytes)
    {
        if (step == CallStep.Start)
        {
            _bytesSent = bytes;
        }
        else if (bytes > 0)
        {
            Bot.Observer.OnBytes(Bot, Operation, bytes, 0);
        }
    }

    public void CountDelayOfStart(long injected) => _injectedOut = injected;

    /// <summary>Takes a frame of this call, on a transport thread.</summary>
    public void Receive(in IncomingFrame frame, int wireBytes)
    {
        object? message;
        try
        {
            message = frame.HasMessage ? Parse(frame) : null;
        }
        catch (Exception error)
        {
            Abandon(new Ending(StatusCode.Internal, Outcome.Error, $"The server's message is malformed: {error.Message}", error));
            return;
        }

        var arrival = new Arrival(frame with { Payload = null, Message = message }, frame.Payload?.Length ?? wireBytes, wireBytes);
        if (Bot.Network is { } network)
        {
            ReceiveThrough(network, arrival);
        }
        else
        {
            Apply(arrival, 0);
        }
    }

    public void Cancel() => Abandon(Ending.CancelledByCaller);

    public override void Expire()
    {
        if (!_hasOwnDeadline && session.Connecting?.QueuedUntil is { } turn && turn > Start)
        {
            Restart(turn);
            session.Calls.WakeFor(this);
            return;
        }

        var detail = _hasOwnDeadline ? "The deadline has passed" : $"No reply within {Durations.Text(_timeout.GetValueOrDefault())}";
        Abandon(new Ending(StatusCode.DeadlineExceeded, Outcome.Timeout, detail));
    }

    public override void Abandon(Ending ending)
    {
        if (!HasEnded && Finish(ending))
        {
            Send(CallStep.Cancel);
        }
    }

    public Task<Metadata> GetHeaders()
    {
        lock (this)
        {
            return _headersWaiter?.Task ?? (_headers is null ? (_headersWaiter = new()).Task : HeadersOrError());
        }
    }

    public Status GetStatus() => _ending is { } ending ? new Status(ending.Code, ending.Detail, ending.Cause) : throw NotEnded("status");

    public Metadata GetTrailers() => HasEnded ? _trailers ?? Wire?.Trailers ?? Metadata.Empty : throw NotEnded("trailers");

    void IInboxItem.Deliver()
    {
        _cancellation.Unregister();
        DeliverEnd(_ending!, Bot.Judge(_ending!.Outcome, _ending.ErrorCode));
    }

    protected abstract object Parse(in IncomingFrame frame);

    /// <summary>The kind and name under which network faults know a frame, which has no name if it is only the protocol's.</summary>
    protected abstract (MessageKind Kind, string? Name) Identify(in IncomingFrame frame);

    /// <summary>Takes a frame that is not just credit, once any network fault has let it through.</summary>
    protected abstract void Take(in Arrival arrival, long injected);

    /// <summary>Runs in the inbox, once.</summary>
    protected abstract void DeliverEnd(Ending ending, Outcome outcome);

    /// <summary>The server's headers, which have arrived but may not have been delivered.</summary>
    protected Metadata? ArrivedHeaders { get; set; }

    protected CancellationTokenRegistration CancelOn(CancellationToken token) =>
        token.UnsafeRegister(static call => ((ClientCall)call!).Cancel(), this);

    protected bool Finish(Ending ending, Metadata? trailers = null)
    {
        if (!session.Calls.Remove(this))
        {
            return false;
        }

        EndedAt = Bot.Time.GetTimestamp();
        _trailers = trailers;
        if (ending.Code != StatusCode.OK)
        {
            ending = ending.Redacted(Bot);
            Error = ending.ToException(Operation.Name, trailers);
        }

        Volatile.Write(ref _ending, ending);
        Window?.Open();
        Bot.Inbox.Post(this, EndedAt);
        return true;
    }

    /// <summary>Reports the call's one sample.</summary>
    protected void Report(long end, Outcome outcome, Exception? error, string? errorCode, object? reply)
    {
        _span?.SetTag("rpc.status_code", errorCode ?? nameof(StatusCode.OK));
        Bot.Report(
            new Sample(Operation, Math.Min(Start, end), end, outcome)
            {
                BytesSent = _bytesSent,
                BytesReceived = BytesReceived,
                InjectedDelay = _injectedOut + InjectedIn,
                Error = error,
                ErrorCode = errorCode,
                Message = reply,
            },
            _span);
        _span = null;
    }

    /// <summary>Completes <see cref="GetHeaders"/>, with the error if the call failed before any headers came.</summary>
    protected void DeliverHeaders()
    {
        TaskCompletionSource<Metadata>? waiter;
        lock (this)
        {
            waiter = _headers is null ? _headersWaiter : null;
            _headers ??= ArrivedHeaders ?? Metadata.Empty;
        }

        waiter?.SetFromTask(HeadersOrError());
    }

    private Task<Metadata> HeadersOrError() => ArrivedHeaders is null && Error is not null
        ? Task.FromException<Metadata>(Error)
        : Task.FromResult(Wire?.Headers ?? _headers!);

    private void ReceiveThrough(BotNetwork network, Arrival arrival)
    {
        var (kind, name) = Identify(arrival.Frame);
        session.Downlink(network).Pass(kind, name, arrival.WireBytes, injected => Apply(arrival, injected));
    }

    private void Apply(in Arrival arrival, long injected)
    {
        if (arrival.Frame.Credit > 0)
        {
            Window?.Grant(arrival.Frame.Credit);
        }

        if (arrival.Frame is { Credit: > 0, Headers: null, Message: null, Status: null })
        {
            Bot.Observer.OnBytes(Bot, Operation, 0, arrival.WireBytes);
        }
        else if (!HasEnded)
        {
            Take(arrival, injected);
        }
    }

    private InvalidOperationException NotEnded(string part) => new($"{Operation.Name} has no {part} until it has ended.");

    /// <summary>A frame whose message has been parsed, so that it no longer points into a buffer.</summary>
    protected readonly record struct Arrival(IncomingFrame Frame, int PayloadBytes, int WireBytes);
}

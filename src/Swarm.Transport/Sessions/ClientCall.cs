using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Threading;
using Swarm.Transport.Buffers;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Naming;
using Swarm.Transport.Spans;

namespace Swarm.Transport.Sessions;

/// <summary>
/// The bot's side of a gRPC call, on any transport. Frames reach it on transport threads, which stop its clock. All that the bot
/// and its observer see of it happens in the inbox, in the order of arrival.
/// </summary>
internal abstract class ClientCall(Session session, IMethod method)
    : TimedOperation(session.Bot, session.Runtime.Names.OfCall(method)), IPendingCall
{
    // A server's timer for the same deadline may fire this much early, on top of a tenth of the time allowed.
    private static readonly TimeSpan TimerSlack = TimeSpan.FromMilliseconds(5);

    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private TimeSpan _timeout;
    private bool _hasOwnDeadline;
    private bool _hasLeft;
    private volatile bool _hasWritten;
    private CancellationTokenRegistration _cancellation;
    private long _injectedOut;
    private Metadata? _trailers;
    private Metadata? _headers;
    private TaskCompletionSource<Metadata>? _headersWaiter;

    public IMethod Method => method;

    public long Id { get; set; }

    public long Deadline { get; private set; } = long.MaxValue;

    public virtual bool OutlastsIteration => false;

    public IWireCall? Wire { get; set; }

    /// <summary>Null unless the client streams its requests.</summary>
    public SendWindow? Window { get; } = method.Type is MethodType.ClientStreaming or MethodType.DuplexStreaming ? new() : null;

    public bool HasEnded => Ending is not null;

    /// <summary>Whether it has ended behind writes that must still be sent, since the bot has ended it and no timeout or drop.</summary>
    public bool OwesMessages => Ending?.Kind is EndingKind.Closed or EndingKind.CutOff && _hasWritten;

    protected Session Session => session;

    protected override bool NeedsAnswer => method.Type == MethodType.Unary;

    /// <summary>Completes when further frames may follow, which is at once unless it has credentials to wait for.</summary>
    public Task Open(in CallOptions options, string? token, object? request, ReadOnlyMemory<byte> payload)
    {
        _hasOwnDeadline = options.Deadline < DateTime.MaxValue;
        _timeout = _hasOwnDeadline ? options.Deadline!.Value.ToUniversalTime() - Bot.Time.GetUtcNow().UtcDateTime
            : method.Type == MethodType.Unary ? session.Runtime.Options.CallTimeout
            : TimeSpan.MaxValue;
        Bot.RememberSecretsIn(options.Headers);
        Begin(request, payload.Length, session.Id);
        Span?.TagGrpcCall(Operation.Name).TagServer(session.Endpoint.Address, session.Endpoint.Port);
        SetDeadline();
        session.Calls.Add(this);
        if (options.CancellationToken.IsCancellationRequested)
        {
            AbandonOn(options.CancellationToken);
            return Task.CompletedTask;
        }

        var leaving = Task.CompletedTask;
        if (options.Credentials is null)
        {
            Leave(options, token, request, payload);
        }
        else
        {
            leaving = LeaveWithCredentials(options, token, request, payload.ToArray());
        }

        _cancellation = AbandonOn(options.CancellationToken);
        if (HasEnded)
        {
            _cancellation.Unregister();
        }

        return leaving;
    }

    /// <summary>Leaves out the call's wait for its connection, which is timed as a connect. The default timeout starts anew.</summary>
    public bool LeaveOutConnect(long until)
    {
        var hasWaited = LeaveOutUntil(until);
        if (hasWaited && !_hasOwnDeadline)
        {
            SetDeadline();
        }

        return hasWaited;
    }

    public void Send(CallStep step, int credit = 0) =>
        session.Send(this, new OutgoingFrame { Step = step, CallId = Id, Method = method, Credit = credit });

    public void Send(object message, ReadOnlyMemory<byte> payload, WriteOptions? options)
    {
        _hasWritten = true;
        session.Send(this, new OutgoingFrame
        {
            Step = CallStep.Message,
            CallId = Id,
            Method = method,
            Message = message,
            Payload = payload,
            SkipsCompression = OutgoingFrame.ForbidsCompression(options),
        });
    }

    public Operation RowOfWrite(object message) => session.Runtime.Names.Of(OperationKind.Send, OperationNames.NameOf(message));

    public void CountSent(in OutgoingFrame frame, int bytes)
    {
        if (frame.Step == CallStep.Start && ArrivedHeaders is null)
        {
            BytesSent = bytes;
        }
        else if (bytes > 0)
        {
            Bot.CountBytes(frame.Step == CallStep.Message ? RowOfWrite(frame.Message!) : Operation, bytes, 0);
        }
    }

    /// <summary>The transport has sent the frame that starts a stream.</summary>
    public virtual void OnStartSent()
    {
    }

    public void CountDelayOfStart(long injected) => InjectedDelay = _injectedOut = injected;

    /// <summary>Takes a frame of this call, on a transport thread.</summary>
    /// <param name="frame">What it means.</param>
    /// <param name="wireBytes">Its size on the wire.</param>
    /// <param name="unpackedBytes">Its size after decompression, if it was compressed.</param>
    public void Receive(in IncomingFrame frame, int wireBytes, int unpackedBytes = 0)
    {
        object? message;
        try
        {
            message = frame.HasMessage ? Parse(frame) : null;
        }
        catch (Exception error)
        {
            Abandon(new Ending(EndingKind.Failed, $"The server's message is malformed: {error.Message}", error));
            return;
        }

        var payloadBytes = frame.Payload?.Length ?? Math.Max(wireBytes, unpackedBytes);
        var arrival = new Arrival(frame with { Payload = null, Message = message }, payloadBytes, wireBytes);
        if (Bot.Faults is { } faults)
        {
            ReceiveThrough(faults, arrival);
        }
        else
        {
            Apply(arrival, 0);
        }
    }

    public void Cancel() => Abandon(Endings.CancelledByCaller);

    public void Expire()
    {
        if (!_hasOwnDeadline && session.Connecting is { } connect && LeaveOutConnect(connect.QueuedUntil))
        {
            session.Calls.WakeFor(this);
            return;
        }

        var detail = _hasOwnDeadline ? "The deadline has passed" : $"No reply within {Durations.Text(_timeout)}";
        Abandon(new Ending(EndingKind.TimedOut, detail));
    }

    public override void Abandon(Ending ending)
    {
        if (HasEnded || !Close(ending, null))
        {
            return;
        }

        if (_hasLeft)
        {
            Send(CallStep.Cancel);
        }
        else
        {
            Wire?.Take(new OutgoingFrame { Step = CallStep.Cancel });
        }
    }

    public Task<Metadata> GetHeaders()
    {
        using (new SpinHold(ref _gate))
        {
            return _headersWaiter?.Task ?? (_headers is null ? (_headersWaiter = new()).Task : HeadersOrError());
        }
    }

    public Status GetStatus() => Ending?.ToStatus() ?? throw NotEnded("status");

    public Metadata GetTrailers() => HasEnded ? _trailers ?? Wire?.Trailers ?? Metadata.Empty : throw NotEnded("trailers");

    public sealed override void Deliver()
    {
        _cancellation.Unregister();
        DeliverEnd(Ending!);
    }

    protected abstract object Parse(in IncomingFrame frame);

    /// <summary>The kind and name under which network faults know a frame, which has no name if it is only the protocol's.</summary>
    protected abstract (MessageKind Kind, string? Name) Identify(in IncomingFrame frame);

    /// <summary>Takes a frame that is not just credit, once any network fault has let it through.</summary>
    protected abstract void Take(in Arrival arrival, long injected);

    /// <summary>Runs in the inbox, once.</summary>
    protected abstract void DeliverEnd(Ending ending);

    /// <summary>The server's headers, which have arrived but may not have been delivered.</summary>
    protected Metadata? ArrivedHeaders { get; set; }

    protected override Exception CreateError(Ending ending) => ending.ToRpcException(Operation.Name, _trailers);

    protected void CountDelayOfReply(long injected) => InjectedDelay = _injectedOut + injected;

    // An error inside a reply has the status OK, and is known by its classifier's code.
    protected override string? ErrorTypeOf(Ending ending) => Error is null ? ending.Code : SpanTags.NameOf(ending.ToStatus().StatusCode);

    protected void TagStatus(Ending ending) => Span?.TagGrpcStatus(ending.ToStatus().StatusCode);

    /// <summary>Ends the call with the server's status.</summary>
    protected void Conclude(Status status, Metadata? trailers)
    {
        var ending = GrpcEndings.Of(status);
        var timedOut = status.StatusCode == StatusCode.DeadlineExceeded && Deadline != long.MaxValue
            && Bot.Time.GetElapsedTime(Bot.Time.GetTimestamp(), Deadline) <= (_timeout / 10) + TimerSlack;
        Close(timedOut ? ending with { Kind = EndingKind.TimedOut } : ending, trailers);
    }

    /// <summary>Completes <see cref="GetHeaders"/>, with the error if the call failed before any headers came.</summary>
    protected void DeliverHeaders()
    {
        TaskCompletionSource<Metadata>? waiter;
        using (new SpinHold(ref _gate))
        {
            waiter = _headers is null ? _headersWaiter : null;
            _headers ??= ArrivedHeaders ?? Metadata.Empty;
        }

        waiter?.SetFromTask(HeadersOrError());
    }

    private void Leave(in CallOptions options, string? token, object? request, ReadOnlyMemory<byte> payload)
    {
        _hasLeft = true;
        session.Send(this, new OutgoingFrame
        {
            Step = CallStep.Start,
            CallId = Id,
            Method = method,
            Message = request,
            Payload = payload,
            Headers = options.Headers,
            Token = token is null || options.Headers?.Get("authorization") is not null ? null : token,
            TraceParent = TraceParent,
            Timeout = _hasOwnDeadline ? _timeout : null,
            SkipsCompression = OutgoingFrame.ForbidsCompression(options.WriteOptions),
        });
    }

    private async Task LeaveWithCredentials(CallOptions options, string? token, object? request, byte[] payload)
    {
        var fetch = new CredentialsFetch();
        Wire = fetch;
        try
        {
            options = options.WithHeaders(await fetch.Run(options, session.Endpoint.HttpRoot, method));
        }
        catch (Exception error)
        {
            Abandon(new Ending(EndingKind.Failed, $"Its credentials failed: {error.Message}", error) { WasSent = false });
        }

        if (!HasEnded)
        {
            // Fetching a token is no time of the backend's, but it does use up a deadline.
            var now = Bot.Time.GetTimestamp();
            _timeout = _hasOwnDeadline ? Bot.Time.GetElapsedTime(now, Deadline) : _timeout;
            LeaveOutUntil(now);
            Bot.RememberSecretsIn(options.Headers);
            Leave(options, token, request, payload);
            if (HasEnded)
            {
                // A cancellation from another thread may have overtaken the start.
                Send(CallStep.Cancel);
            }
        }
    }

    private void SetDeadline() => Deadline = _timeout == TimeSpan.MaxValue ? long.MaxValue : Bot.Time.After(Start, _timeout);

    private bool Close(Ending ending, Metadata? trailers)
    {
        if (!session.Calls.Remove(this))
        {
            return false;
        }

        _trailers = trailers;
        Finish(ending, ending.Kind == EndingKind.Ok ? session.ArrivedAt : null);
        Window?.Open();
        return true;
    }

    private Task<Metadata> HeadersOrError() => ArrivedHeaders is null && Error is not null
        ? Task.FromException<Metadata>(Error)
        : Task.FromResult(Wire?.Headers ?? _headers!);

    private void ReceiveThrough(WireFaults faults, Arrival arrival)
    {
        var (kind, name) = Identify(arrival.Frame);
        session.Downlink(faults).Pass(kind, name, arrival.WireBytes, injected => Apply(arrival, injected));
    }

    private void Apply(in Arrival arrival, long injected)
    {
        if (arrival.Frame.Credit > 0)
        {
            Window?.Grant(arrival.Frame.Credit);
        }

        if (arrival.Frame is { Credit: > 0, Headers: null, Message: null, Status: null })
        {
            Bot.CountBytes(Operation, 0, arrival.WireBytes);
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

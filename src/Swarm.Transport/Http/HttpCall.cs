using System.Globalization;
using System.Net;
using System.Net.Http.Json;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;
using Swarm.Transport.Spans;

namespace Swarm.Transport.Http;

/// <summary>One REST call. It is reported where it ends, and not through the inbox.</summary>
internal sealed class HttpCall : TimedOperation, IPendingCall
{
    /// <summary>Marks a request that a client library has made.</summary>
    public static readonly HttpRequestOptionsKey<bool> OfLibrary = new("Swarm.OfLibrary");

    private readonly BotHttpHandler _owner;
    private readonly CancellationTokenSource _cancellation;
    private Uri? _firstAddress;
    private ConnectAttempt? _connecting;
    private bool _wasRetried;

    // When the headers of an endless body arrived, until its reader has shown whether it wants a stream or the whole.
    private long? _answeredAt;

    public HttpCall(BotHttpHandler owner, HttpRequestMessage request, CancellationTokenSource cancellation)
        : base(owner.Bot, owner.Runtime.Routes.Of(request))
    {
        (_owner, _cancellation, Request, _firstAddress) = (owner, cancellation, request, request.RequestUri);
        Begin(IsInMemory(request.Content) ? request.Content : null);
        Span?.SetTag("http.request.method", request.Method.Method).TagServer(request.RequestUri!, request.RequestUri!.Port);
    }

    public long Id { get; set; }

    public long Deadline => WasAccepted ? long.MaxValue : Bot.Time.After(Start, Runtime.Options.CallTimeout);

    public bool OutlastsIteration => WasAccepted;

    public TransportRuntime Runtime => _owner.Runtime;

    /// <inheritdoc cref="BotHttpHandler.ArrivedAt"/>
    public long ArrivedAt => _owner.ArrivedAt;

    /// <summary>Fires when the call is abandoned. Once the call has ended with a whole body, it belongs to the next.</summary>
    public CancellationToken Cancellation => _cancellation.Token;

    /// <summary>Whether the bot ended it, or it failed in a way that the scenario expected at that moment.</summary>
    public bool EndWasExpected { get; private set; }

    public HttpRequestMessage Request { get; }

    // A redirect gives the request another address, and with a socket open the request may have been sent on that one.
    private bool IsUnsent => ReferenceEquals(Request.RequestUri, _firstAddress) && !_owner.HasSocket;

    public void WaitFor(ConnectAttempt attempt) => _connecting = attempt;

    public void Connected()
    {
        LeaveOutConnect(Bot.Time.GetTimestamp());
        _firstAddress = null;
    }

    /// <summary>The request leaves for one more hop, which may find a connection open.</summary>
    public void Redirected() => _connecting = null;

    /// <summary>Passes the request or the reply through the bot's faults.</summary>
    public Task Travel(MessageKind kind, long bytes) => Bot.Faults is { } faults ? TravelThrough(faults, kind, bytes) : Task.CompletedTask;

    /// <summary>Whether it met a kept-alive connection as the server closed it, and RFC 9110 lets a client send it again.</summary>
    public bool MayRetryAfter(HttpRequestException error) =>
        !_wasRetried && Ending is null && _connecting?.Timing?.Ending is null && NoRetryStream.WasKeptAlive(error)
        && Request.Method.Method is "GET" or "HEAD" or "PUT" or "DELETE" or "OPTIONS" or "TRACE"
        && (Request.Content is null || IsInMemory(Request.Content));

    /// <summary>Both tries and the connect between them stay in the call's time, since a player waits for all three.</summary>
    public void CountRetry()
    {
        (_wasRetried, _firstAddress) = (true, null);
        Bot.Count(new Operation(OperationKind.Custom, $"retry {Operation.Name}"));
    }

    /// <summary>The headers of a body that may never end have arrived.</summary>
    public void AwaitReader(HttpResponseMessage response)
    {
        Span?.SetTag("http.response.status_code", (int)response.StatusCode);
        lock (this)
        {
            _answeredAt = Bot.Time.GetTimestamp();
        }
    }

    /// <summary>Counts it as a stream that the server accepted with its headers, unless it has ended or is being buffered.</summary>
    public void Accept()
    {
        lock (this)
        {
            if (_answeredAt is { } at && Ending is null)
            {
                ReportAccepted(at);
            }

            _answeredAt = null;
        }
    }

    /// <summary>Keeps it an ordinary call. False if it counts as a stream already.</summary>
    public bool TryBuffer()
    {
        lock (this)
        {
            _answeredAt = null;
            return !WasAccepted;
        }
    }

    /// <summary>False if the call had been abandoned, and <see cref="TimedOperation.Error"/> says why.</summary>
    public bool TryComplete(HttpResponseMessage response, long bodyBytes, HttpReply? reply, long? arrivedAt = null)
    {
        lock (this)
        {
            if (!TryEnd(Ending.Ok, arrivedAt))
            {
                return false;
            }
        }

        _owner.Calls.Remove(this);
        var status = (int)response.StatusCode;
        Span?.SetTag("http.response.status_code", status);
        BytesReceived = bodyBytes;
        var isRefused = status >= 300 && response.StatusCode != HttpStatusCode.NotModified;
        Report(
            bodyBytes > 0 ? response.Content : null,
            isRefused ? Refusal(response) : reply is null ? null : Runtime.Classifier.ErrorIn(reply, Operation, Bot));
        return true;
    }

    public void Fail(Exception error)
    {
        var cause = error is HttpRequestException { HttpRequestError: HttpRequestError.ConfigurationLimitExceeded }
            ? $"the response has too many headers, or a body over the limit of {Runtime.Options.MaxFrameBytes} bytes (MaxFrameBytes)"
            : Causes.Of(error);
        Abandon(new Ending(EndingKind.Unreachable, cause, error));
    }

    public void Expire()
    {
        Accept();
        if (WasAccepted)
        {
            return;
        }

        if (_connecting is { } connect && LeaveOutConnect(connect.QueuedUntil))
        {
            _owner.Calls.WakeFor(this);
            return;
        }

        Abandon(new Ending(EndingKind.TimedOut, $"No reply within {Durations.Text(Runtime.Options.CallTimeout)}"));
    }

    public override void Abandon(Ending ending)
    {
        lock (this)
        {
            // The server has answered, even if nobody has come for the body.
            Accept();
            ending = ending.Kind == EndingKind.GivenUp && IsBeingClosed() ? Endings.CancelledByCaller : ending;

            // The report is inside the lock, so that a caller who finds the call ended cannot resume before it.
            if (!TryEnd(ending))
            {
                return;
            }

            if (WasAccepted)
            {
                _owner.StreamEndedAt = Bot.Time.GetTimestamp();
            }

            EndWasExpected = !Bot.CountsAsError(ending);
            _owner.Calls.Remove(this);
            Report();
        }

        _ = _cancellation.CancelAsync();
    }

    /// <summary>The error that a status is counted as.</summary>
    public Ending Refusal(HttpResponseMessage response)
    {
        var code = ((int)response.StatusCode).ToString(CultureInfo.InvariantCulture);
        var message = $"{Operation.Name} answered {code} {BoundedText.Cut(Bot.Redact(response.ReasonPhrase ?? ""), 100)}".TrimEnd()
            + (code[0] == '3' ? ", a redirect that cannot be followed: it has no Location, or leaves HTTP or TLS" : "");
        return new Ending(EndingKind.Failed, message, new HttpRequestException(message, null, response.StatusCode)) { Code = code };
    }

    protected override Exception CreateError(Ending ending) => ending.Kind is EndingKind.Unreachable or EndingKind.Dropped
        ? new HttpRequestException(
            (ending.Cause as HttpRequestException)?.HttpRequestError ?? default, $"{Operation.Name} failed: {ending.Detail}", ending.Cause)
        : base.CreateError(ending);

    // Any other body may be a stream, which can be read only once.
    private static bool IsInMemory(HttpContent? body) => body is ByteArrayContent or ReadOnlyMemoryContent or JsonContent;

    // Cancelling is also how a stream is closed. A scenario's code that does so runs in a task, and the timer of a token does not.
    // A library's need not, and when its stream has ended it also cancels what it was sending, such as its goodbye.
    private bool IsBeingClosed() => (WasAccepted && Task.CurrentId is not null)
        || ((WasAccepted || _owner.StreamEndedAt > Start) && Request.Options.TryGetValue(OfLibrary, out _));

    // A connect is timed apart, if waiting for it is all that the call has done. Delay that a fault added stays in.
    private bool LeaveOutConnect(long until) => IsUnsent && LeaveOutUntil(until - InjectedDelay);

    private async Task TravelThrough(WireFaults faults, MessageKind kind, long bytes)
    {
        // A lane of its own, since one request never waits behind another.
        var arrived = new TaskCompletionSource<long>();
        faults.OpenLane().Pass(kind, Operation.Name, bytes, arrived.SetResult);
        InjectedDelay += await arrived.Task.WaitAsync(Cancellation).ConfigureAwait(false);
    }
}

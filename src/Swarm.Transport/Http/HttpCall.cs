using System.Globalization;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Http;

/// <summary>One REST call. It is reported where it ends, and not through the inbox.</summary>
internal sealed class HttpCall : TimedOperation, IPendingCall
{
    private readonly BotHttpHandler _owner;
    private readonly CancellationTokenSource _cancellation;
    private Uri? _firstAddress;
    private ConnectAttempt? _connecting;

    public HttpCall(BotHttpHandler owner, HttpRequestMessage request, CancellationTokenSource cancellation)
        : base(owner.Bot, owner.Runtime.Routes.Of(request))
    {
        (_owner, _cancellation, Request, _firstAddress) = (owner, cancellation, request, request.RequestUri);
        Begin();
        Span?.SetTag("http.request.method", request.Method.Method);
    }

    public long Id { get; set; }

    public long Deadline => Bot.Time.After(Start, _owner.Runtime.Options.CallTimeout);

    public HttpRequestMessage Request { get; }

    // A redirect gives the request another address, and with a socket open the request may have been sent on that one.
    private bool IsUnsent => ReferenceEquals(Request.RequestUri, _firstAddress) && !_owner.HasSocket;

    public void WaitFor(ConnectAttempt attempt) => _connecting = attempt;

    public void Connected()
    {
        LeaveOutConnect(Bot.Time.GetTimestamp());
        _firstAddress = null;
    }

    /// <summary>False if the call had been abandoned, and <see cref="TimedOperation.Error"/> says why.</summary>
    public bool TryComplete(HttpResponseMessage response, long bodyBytes, HttpReply? reply)
    {
        lock (this)
        {
            if (!TryEnd(Ending.Ok))
            {
                return false;
            }
        }

        _owner.Calls.Remove(this);
        var status = (int)response.StatusCode;
        Span?.SetTag("http.response.status_code", status);
        BytesReceived = bodyBytes;
        Report(null, status >= 400 ? Refusal(response) : reply is null ? null : _owner.Runtime.Classifier.ErrorIn(reply, Operation, Bot));
        return true;
    }

    public void Expire()
    {
        if (_connecting is { } connect && LeaveOutConnect(connect.QueuedUntil))
        {
            _owner.Calls.WakeFor(this);
            return;
        }

        Abandon(new Ending(EndingKind.TimedOut, $"No reply within {Durations.Text(_owner.Runtime.Options.CallTimeout)}"));
    }

    public override void Abandon(Ending ending)
    {
        lock (this)
        {
            // The report is inside the lock, so that a caller who finds the call ended cannot resume before it.
            if (!TryEnd(ending))
            {
                return;
            }

            _owner.Calls.Remove(this);
            Report();
        }

        _ = _cancellation.CancelAsync();
    }

    protected override Exception CreateError(Ending ending) => ending.Kind is EndingKind.Unreachable or EndingKind.Dropped
        ? new HttpRequestException(
            (ending.Cause as HttpRequestException)?.HttpRequestError ?? default, $"{Operation.Name} failed: {ending.Detail}", ending.Cause)
        : base.CreateError(ending);

    // A connect is timed apart, if waiting for it is all that the call has done. Delay that a fault added stays in.
    private bool LeaveOutConnect(long until) => IsUnsent && LeaveOutUntil(until - InjectedDelay);

    private Ending Refusal(HttpResponseMessage response)
    {
        var code = ((int)response.StatusCode).ToString(CultureInfo.InvariantCulture);
        var message = $"{Operation.Name} answered {code} {BoundedText.Cut(Bot.Redact(response.ReasonPhrase ?? ""), 100)}".TrimEnd();
        return new Ending(EndingKind.Failed, message, new HttpRequestException(message, null, response.StatusCode)) { Code = code };
    }
}

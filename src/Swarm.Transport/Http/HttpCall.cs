using System.Diagnostics;
using System.Globalization;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Http;

/// <summary>Times and reports one REST call.</summary>
internal sealed class HttpCall : PendingCall
{
    private readonly BotHttpHandler _owner;
    private readonly CancellationTokenSource _cancellation;
    private Uri? _firstAddress;
    private ConnectAttempt? _connecting;
    private long _start;
    private bool _ended;

    public HttpCall(BotHttpHandler owner, HttpRequestMessage request, CancellationTokenSource cancellation)
    {
        (_owner, _cancellation, Request, _firstAddress) = (owner, cancellation, request, request.RequestUri);
        Operation = owner.Runtime.Routes.Of(request);
        Span = Reporting.StartSpan(Operation, Bot, null)?.SetTag("http.request.method", request.Method.Method);
        Restart(Bot.Time.GetTimestamp());
        Bot.Observer.OnStarted(Bot, Operation, _start, null, 0);
    }

    public HttpRequestMessage Request { get; }

    public Operation Operation { get; }

    public Activity? Span { get; }

    public long BytesSent { get; set; }

    public long InjectedDelay { get; set; }

    /// <summary>What the caller gets, if the call was abandoned.</summary>
    public Exception? Error { get; private set; }

    private BotContext Bot => _owner.Bot;

    // A redirect gives the request another address, and with a socket open the request may have been sent on that one.
    private bool IsUnsent => ReferenceEquals(Request.RequestUri, _firstAddress) && !_owner.HasSocket;

    public void WaitFor(ConnectAttempt attempt) => _connecting = attempt;

    /// <summary>Starts the clock anew, at most once, if all that the call has done is wait for a connect, which is timed apart.</summary>
    public void Connected()
    {
        if (IsUnsent)
        {
            Restart(Bot.Time.GetTimestamp());
        }

        _firstAddress = null;
    }

    /// <summary>False if the call had been abandoned, and <see cref="Error"/> says why.</summary>
    public bool TryComplete(HttpResponseMessage response, long bodyBytes, HttpReply? reply)
    {
        var end = Bot.Time.GetTimestamp();
        if (!TryEnd(null))
        {
            return false;
        }

        var status = (int)response.StatusCode;
        var found = status >= 400 ? Refusal(response) : reply is null ? null : _owner.Runtime.Classifier.ErrorIn(reply, Operation, Bot);
        Span?.SetTag("http.response.status_code", status);
        Report(end, found is null ? Outcome.Ok : Outcome.Error, found?.Error, found?.Code, bodyBytes);
        return true;
    }

    public override void Expire()
    {
        if (IsUnsent && _connecting?.QueuedUntil is { } turn && turn - InjectedDelay > _start)
        {
            Restart(turn);
            _owner.Calls.WakeFor(this);
            return;
        }

        var detail = $"No reply within {Durations.Text(_owner.Runtime.Options.CallTimeout)}";
        Abandon(new Ending(StatusCode.DeadlineExceeded, Outcome.Timeout, detail));
    }

    public override void Abandon(Ending ending)
    {
        ending = ending.Redacted(Bot);
        var message = $"{Operation.Name} failed: {ending.Detail}";
        Exception error = ending.Outcome switch
        {
            Outcome.Timeout => new TimeoutException(message, ending.Cause),
            Outcome.Cancelled => new TaskCanceledException(message),
            _ => new HttpRequestException((ending.Cause as HttpRequestException)?.HttpRequestError ?? default, message, ending.Cause),
        };
        lock (this)
        {
            // The report is inside the lock, so that a caller who finds the call ended cannot resume before it.
            if (!TryEnd(error))
            {
                return;
            }

            Report(Bot.Time.GetTimestamp(), ending.Outcome, error, ending.ErrorCode, 0);
        }

        _ = _cancellation.CancelAsync();
    }

    // Delay that a fault added stays in.
    private void Restart(long now)
    {
        _start = now - InjectedDelay;
        Deadline = Bot.Time.After(_start, _owner.Runtime.Options.CallTimeout);
    }

    private bool TryEnd(Exception? error)
    {
        lock (this)
        {
            if (_ended)
            {
                return false;
            }

            (_ended, Error) = (true, error);
            _owner.Calls.Remove(this);
            return true;
        }
    }

    private (string Code, Exception Error)? Refusal(HttpResponseMessage response)
    {
        var code = ((int)response.StatusCode).ToString(CultureInfo.InvariantCulture);
        var message = $"{Operation.Name} answered {code} {BoundedText.Cut(Bot.Redact(response.ReasonPhrase ?? ""), 100)}".TrimEnd();
        return (code, new HttpRequestException(message, null, response.StatusCode));
    }

    private void Report(long end, Outcome outcome, Exception? error, string? errorCode, long bytesReceived) => Bot.Report(
        new Sample(Operation, Math.Min(_start, end), end, Bot.Judge(outcome, errorCode))
        {
            BytesSent = BytesSent,
            BytesReceived = bytesReceived,
            InjectedDelay = InjectedDelay,
            Error = error,
            ErrorCode = errorCode,
        },
        Span);
}

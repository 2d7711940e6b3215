using System.Diagnostics;
using System.Globalization;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.Http;

/// <summary>Times and reports one REST call.</summary>
internal sealed class HttpCall : PendingCall
{
    private readonly BotHttpHandler _owner;
    private readonly CancellationTokenSource _cancellation;
    private long _start;
    private bool _ended;

    public HttpCall(BotHttpHandler owner, HttpRequestMessage request, CancellationTokenSource cancellation)
    {
        (_owner, _cancellation, Request) = (owner, cancellation, request);
        Operation = owner.Runtime.Routes.Of(request);
        Span = Reporting.StartSpan(Operation, Bot, null)?.SetTag("http.request.method", request.Method.Method);
        Restart();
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

    /// <summary>Starts the clock, or starts it anew after a connect, which is timed apart. Delay that a fault added stays in.</summary>
    public void Restart()
    {
        _start = Bot.Time.GetTimestamp() - InjectedDelay;
        Deadline = Bot.Time.After(_start, _owner.Runtime.Options.CallTimeout);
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
        var found = status >= 400 ? Refusal(response) : reply is null ? null : _owner.Runtime.Classifier.ErrorIn(reply, Operation);
        Span?.SetTag("http.response.status_code", status);
        Report(end, found is null ? Outcome.Ok : Outcome.Error, found?.Error, found?.Code, bodyBytes);
        return true;
    }

    public override void Expire() => Abandon(
        new Ending(StatusCode.DeadlineExceeded, Outcome.Timeout, $"No reply within {Durations.Text(_owner.Runtime.Options.CallTimeout)}"));

    public override void Abandon(Ending ending)
    {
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
        var message = $"{Operation.Name} answered {code} {BoundedText.Cut(response.ReasonPhrase ?? "", 100)}".TrimEnd();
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

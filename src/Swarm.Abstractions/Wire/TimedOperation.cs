using System.Diagnostics;

namespace Swarm.Abstractions;

/// <summary>
/// The life of one connect, call or send: <see cref="Begin"/> starts its clock, the first <see cref="Finish"/> stops it, and
/// <see cref="Deliver"/> then reports it on the bot's scheduler, in order with the bot's pushes. Derive from it to resume a caller, so
/// that a call is one object.
/// </summary>
/// <param name="bot">Whose operation it is.</param>
/// <param name="operation">The row that it is counted in.</param>
public class TimedOperation(BotWire bot, Operation operation) : IInboxItem
{
    private const long NotEnded = long.MinValue;

    [ThreadStatic]
    private static TimedOperation? _registering;

    private long _endedAt = NotEnded;
    private volatile Ending? _ending;
    private IEnclosingCall? _enclosing;
    private bool _beganWhileEnding;

    /// <summary>Whose operation it is.</summary>
    public BotWire Bot { get; } = bot;

    /// <summary>The row that it is counted in.</summary>
    public Operation Operation { get; } = operation;

    /// <summary>The timestamp that it is timed from.</summary>
    public long Start { get; private set; }

    /// <summary>Null until it has ended.</summary>
    public Ending? Ending => _ending;

    /// <summary>What its caller should get, once it has ended in any other way than <see cref="EndingKind.Ok"/>.</summary>
    public Exception? Error { get; private set; }

    /// <summary>Its span, to add tags to. Null unless somebody listens. It never becomes the current one.</summary>
    public Activity? Span { get; private set; }

    /// <summary>The W3C trace context to send with it. An unsampled operation has no span, and passes its parent's decision on.</summary>
    public string? TraceParent => (Span ?? Activity.Current) is { IdFormat: ActivityIdFormat.W3C } sent ? sent.Id : null;

    /// <summary>The size of the request on the wire.</summary>
    public long BytesSent { get; set; }

    /// <summary>The size of the reply on the wire.</summary>
    public long BytesReceived { get; set; }

    /// <summary>How much of its time the bot's faults added, in timestamp units. It is reported apart from the backend's time.</summary>
    public long InjectedDelay { get; set; }

    /// <summary>Whether it is a stream that <see cref="ReportAccepted"/> has counted.</summary>
    public bool WasAccepted { get; private set; }

    /// <summary>The row that it goes into: its own, or that of the client library's call or connect which it is a part of.</summary>
    public Operation Row => IsPart ? _enclosing!.Operation : Operation;

    /// <summary>Whether the backend owes it an answer. False for a stream, which may rightly be silent until its bot ends.</summary>
    protected virtual bool NeedsAnswer => true;

    /// <summary>Whether it was pending when its bot began to end.</summary>
    internal bool IsLeftOver => Bot.Context.IsEnding && !_beganWhileEnding;

    // A connect is timed apart, as it is for Swarm's own calls, unless the library's call is that very connect.
    private bool IsPart => _enclosing is { } outer && (Operation.Kind != OperationKind.Connect || outer.Operation.Kind == Operation.Kind);

    /// <summary>Starts the clock and the span, and puts the request in the bot's story. Call it once.</summary>
    /// <param name="request">It is formatted only if a story is written.</param>
    /// <param name="requestBytes">Its size, for the story.</param>
    /// <param name="connectionId">A tag of the span.</param>
    /// <param name="parent">The span's parent, if that is not the current span.</param>
    public void Begin(object? request = null, long requestBytes = 0, string? connectionId = null, ActivityContext parent = default)
    {
        (Start, _beganWhileEnding) = (Bot.Time.GetTimestamp(), Bot.Context.IsEnding);
        if (SwarmTracing.Source.HasListeners() && Bot.Context.Observer.IsTraced)
        {
            var current = Activity.Current;
            Span = SwarmTracing.Source.StartActivity(Operation.Name, ActivityKind.Client, parent)
                ?.SetTag(SwarmTracing.BotIdTag, Bot.Context.Id).SetTag(SwarmTracing.ConnectionIdTag, connectionId);
            Activity.Current = current;
        }

        _enclosing = Bot.Context.NamesLibraryMessages ? EnclosingCall.Of(Bot.Context) : null;
        if (IsPart)
        {
            Bot.RememberSecretsIn(request);
            return;
        }

        Bot.Context.Observer.OnStarted(Bot.Context, Operation, Start, request, requestBytes);
    }

    /// <summary>Leaves out the time up to a timestamp, such as the wait for a connect that is timed apart.</summary>
    /// <returns>Whether that has moved <see cref="Start"/>, which never moves back.</returns>
    public bool LeaveOutUntil(long timestamp)
    {
        var moves = timestamp > Start;
        Start = moves ? timestamp : Start;
        return moves;
    }

    /// <summary>
    /// Calls <see cref="Abandon"/> when the caller's token fires, or at once if it has fired: with <see cref="EndingKind.CutOff"/> if the
    /// run's end is behind it, also through a linked token, and otherwise with <see cref="EndingKind.GivenUp"/>.
    /// </summary>
    /// <returns>A registration to dispose when the operation has ended.</returns>
    public CancellationTokenRegistration AbandonOn(CancellationToken token)
    {
        if (!token.CanBeCanceled)
        {
            return default;
        }

        // The callback of a token that has fired runs inside the registering, where nothing says who fired it.
        _registering = this;
        try
        {
            return token.UnsafeRegister(static self => ((TimedOperation)self!).OnTokenFired(), this);
        }
        finally
        {
            _registering = null;
        }
    }

    /// <summary>Ends it from the bot's side, unless it has ended. Override it to tell the server too.</summary>
    public virtual void Abandon(Ending ending) => Finish(ending);

    /// <summary>Stops the clock and queues <see cref="Deliver"/>. Any thread may call it.</summary>
    /// <param name="ending">How it has ended.</param>
    /// <param name="arrivedAt">The timestamp at which its reply reached the machine, if the transport knows. By default, now.</param>
    /// <returns>False if it had ended already, and then nothing happens.</returns>
    public bool Finish(Ending ending, long? arrivedAt = null)
    {
        if (!TryEnd(ending, arrivedAt))
        {
            return false;
        }

        Bot.Post(this, _endedAt);
        return true;
    }

    /// <summary>Only stops the clock, for an operation that keeps no order. Whoever gets true calls <see cref="Report"/>.</summary>
    /// <inheritdoc cref="Finish"/>
    public bool TryEnd(Ending ending, long? arrivedAt = null)
    {
        if (Interlocked.CompareExchange(ref _endedAt, arrivedAt ?? Bot.Time.GetTimestamp(), NotEnded) != NotEnded)
        {
            return false;
        }

        if (ending.Kind != EndingKind.Ok)
        {
            ending = Bot.Redact(ending);
            ending.Explain(Error = CreateError(ending));
        }

        _ending = ending;
        return true;
    }

    /// <summary>Counts a stream as a success when the server accepts it. Its end then adds only an error, if it is one.</summary>
    /// <param name="acceptedAt">The timestamp at which the acceptance arrived.</param>
    public void ReportAccepted(long acceptedAt)
    {
        Record(acceptedAt, Ending.Ok, null, null);
        (WasAccepted, BytesSent, BytesReceived, InjectedDelay) = (true, 0, 0, 0);
    }

    /// <summary>Counts an operation that has ended. Call it once, before its caller resumes and leaves any <c>ExpectErrors</c>.</summary>
    /// <param name="reply">It is formatted only if a story is written.</param>
    /// <param name="errorInReply">An error that a reply holds although its caller gets it, such as an HTTP status of 500.</param>
    public void Report(object? reply = null, Ending? errorInReply = null)
    {
        var ending = errorInReply ?? _ending ?? throw new InvalidOperationException($"{Operation.Name} has not ended. Call Finish first.");
        var error = errorInReply is null ? Error : errorInReply.Cause ?? CreateError(errorInReply);
        if (errorInReply?.Code is { } code)
        {
            Bot.Context.NoteRefusal(code);
        }

        if (!WasAccepted || (ending.Kind == EndingKind.GivenUp && Bot.CountsAsError(ending)))
        {
            Record(_endedAt, ending, error, reply);
        }
        else if (Bot.CountsAsError(ending))
        {
            var broke = new Sample(Operation, _endedAt, _endedAt, Outcome.Broke) { Error = error, ErrorCode = ending.Code };
            Bot.Context.Observer.OnFinished(Bot.Context, broke);
        }
    }

    /// <summary>Runs on the scheduler after <see cref="Finish"/>. An override reports, then resumes the caller.</summary>
    public virtual void Deliver() => Report();

    /// <summary>Makes <see cref="Error"/>. Override it to throw what the callers of your protocol expect.</summary>
    protected virtual Exception CreateError(Ending ending)
    {
        var message = $"{Operation.Name} failed: {ending.Detail}";
        return ending.Kind switch
        {
            EndingKind.TimedOut or EndingKind.ConnectTimedOut => new TimeoutException(message, ending.Cause),
            EndingKind.GivenUp or EndingKind.CutOff or EndingKind.Closed => new TaskCanceledException(message),
            _ => new IOException(message, ending.Cause),
        };
    }

    /// <summary>The <c>error.type</c> of its span, or null for the exception's type. By default, the code of a backend's error.</summary>
    protected virtual string? ErrorTypeOf(Ending ending) => ending.Kind == EndingKind.Failed ? ending.Code : null;

    private void OnTokenFired() => Abandon(_registering == this
        ? (Bot.Context.Observer.IsStopping ? Ending.Stopped : Ending.TokenExpired) with { WasSent = false }
        : SwarmCancellation.IsUnderWay ? Ending.Stopped
        : IsLeftOver ? Ending.Of(Interruption.BotEnded)
        : Ending.TokenExpired);

    private void Record(long end, Ending ending, Exception? error, object? reply)
    {
        var outcome = ending.OutcomeFor(Bot.Context);
        if (Span is { } span)
        {
            // The span ends with the arrival, as the sample does, however long the scheduler took to get to it.
            var endTime = DateTime.UtcNow - Bot.Time.GetElapsedTime(end);
            span.SetEndTime(endTime > span.StartTimeUtc ? endTime : span.StartTimeUtc);
            var failure = outcome is Outcome.Error or Outcome.Timeout ? error : null;
            SwarmTracing.End(span, failure, Bot.Context.Observer.Secrets, failure is null ? null : ErrorTypeOf(ending));
            Span = null;
        }

        var sample = new Sample(Operation, Math.Min(Start, end), end, outcome)
        {
            BytesSent = BytesSent,
            BytesReceived = BytesReceived,
            InjectedDelay = InjectedDelay,
            Error = error,
            ErrorCode = ending.Code,
            Message = reply,
        };
        if (_enclosing?.Absorb(sample, IsPart) == true && IsPart)
        {
            Bot.RememberSecretsIn(reply);
            return;
        }

        Bot.Context.Observer.OnFinished(Bot.Context, sample);
        if (outcome == Outcome.CutOff && NeedsAnswer && ending != Ending.Stopped && !Bot.Context.Expects(Ending.CancelledCode))
        {
            Bot.Context.Observer.OnAbandoned(Bot.Context, sample);
        }
    }
}

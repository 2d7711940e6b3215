namespace Swarm.Abstractions;

/// <summary>
/// One bot, as a transport sees it: a scoped service of each bot. With <see cref="TimedOperation"/> it is all that Swarm's own transports
/// use, so any other client gets the same rows, stories, spans and faults from it. Its members may be used from any thread.
/// </summary>
public sealed class BotWire
{
    internal BotWire(BotContext context) => Context = context;

    /// <summary>Raised by <see cref="BotNetwork.Drop"/>. Cut each connection; its calls end as <see cref="EndingKind.Dropped"/>.</summary>
    public event Action? Dropping
    {
        add => Context.DropConnections += value;
        remove => Context.DropConnections -= value;
    }

    /// <summary>The bot's name, for messages.</summary>
    public string Name => Context.Name;

    /// <summary>The clock that all timestamps of the seam come from.</summary>
    public TimeProvider Time => Context.Time;

    /// <summary>Whether the bot has been disposed.</summary>
    public bool HasEnded => Context.HasEnded;

    /// <summary>Whether the clock of a run has started. From then on, a default limit of a transport must hold nothing back.</summary>
    public bool HasRunStarted => Context.Observer.HasRunStarted;

    /// <summary>Whether the command line has dropped the bot's connections, which its scenario may know nothing of.</summary>
    public bool WasDroppedUnasked => Context.WasDroppedUnasked;

    /// <summary>The bot's network faults, or null while it has none. Ask anew for each message, since a scenario may add them.</summary>
    public WireFaults? Faults
    {
        get
        {
            Context.WasAskedForFaults = true;
            Context.UsesOfFaults++;
            return Context.Network?.Faults;
        }
    }

    internal BotContext Context { get; }

    /// <summary>
    /// Queues a reply or push for the bot's scheduler. Items are delivered in the order posted, and never inline. The queue has no bound
    /// of its own: stop reading when you are far ahead of the deliveries.
    /// </summary>
    /// <param name="item">What to deliver.</param>
    /// <param name="arrivedAt">The timestamp at which it arrived, which scheduler delay is counted from.</param>
    public void Post(IInboxItem item, long arrivedAt) => Context.Inbox.Post(item, arrivedAt);

    /// <summary>Queues an action in the same order, for paths that are not hot.</summary>
    public void Post(Action action) => Context.Inbox.Post(action);

    /// <summary>
    /// Saves a change of thread. If the bot's scheduler is idle and the caller is plain work of the thread pool, what is posted from now on
    /// is delivered on this thread when the result is disposed. The scheduler stands still until then, so wait for nothing meanwhile.
    /// </summary>
    public DeliveryBatch BeginBatch()
    {
        Context.Prefetch();
        return Context.Inbox.BeginBatch();
    }

    /// <summary>
    /// Names the objects that a busy connection uses for every message, until the result is disposed. They are fetched into the core's
    /// cache together, before each of the bot's ticks and batches. It is only a hint.
    /// </summary>
    public IDisposable KeepAtHand(params object?[] parts)
    {
        ArgumentNullException.ThrowIfNull(parts);
        var kept = new KeptParts(Context, parts);
        Context.Register(kept);
        return kept;
    }

    /// <summary>
    /// Puts a one-way message in the bot's story. With <see cref="ReportSend"/>, which must follow once, it does the work of a
    /// <see cref="TimedOperation"/> for a send that nobody waits for, with no span and no allocation.
    /// </summary>
    /// <param name="send">Its name, of the kind <see cref="OperationKind.Send"/>.</param>
    /// <param name="message">It is formatted only if a story is written.</param>
    /// <param name="bytes">Its size, for the story.</param>
    /// <returns>The timestamp that it is timed from.</returns>
    public long BeginSend(Operation send, object? message, long bytes)
    {
        var now = Time.GetTimestamp();
        Context.Observer.OnStarted(Context, send, now, message, bytes);
        return now;
    }

    /// <summary>Counts a one-way message that has left the bot, or now never will.</summary>
    /// <param name="send">As it was given to <see cref="BeginSend"/>.</param>
    /// <param name="start">What that returned.</param>
    /// <param name="bytes">Its size on the wire.</param>
    /// <param name="ending"><see cref="Ending.Ok"/> if it has left.</param>
    /// <param name="injectedDelay">What a <see cref="FaultLane"/> added, in timestamp units.</param>
    public void ReportSend(Operation send, long start, long bytes, Ending ending, long injectedDelay = 0)
    {
        var hasLeft = ending.Kind == EndingKind.Ok;
        Context.Observer.OnFinished(Context, new Sample(send, start, Time.GetTimestamp(), ending.OutcomeFor(Context))
        {
            BytesSent = hasLeft ? bytes : 0,
            InjectedDelay = injectedDelay,
            Error = hasLeft ? null : new IOException($"{send.Name} failed: {Redact(ending.Detail)}", Redact(ending.Cause)),
            ErrorCode = ending.Code,
        });
    }

    /// <summary>Counts datagrams that the bot's own socket dropped because it was full. They make the run invalid.</summary>
    public void ReportOwnDrops(long datagrams) => Context.Observer.OnDatagramsDropped(datagrams);

    /// <summary>Counts a push, and puts it in the bot's story. Call it where the push is delivered, before its handlers run.</summary>
    /// <param name="push">Its name, of the kind <see cref="OperationKind.Push"/>.</param>
    /// <param name="message">It is formatted only if a story is written.</param>
    /// <param name="bytes">Its size on the wire.</param>
    /// <param name="arrivedAt">The timestamp at which it arrived.</param>
    /// <param name="injectedDelay">What a <see cref="FaultLane"/> added, in timestamp units.</param>
    public void ReportPush(Operation push, object? message, long bytes, long arrivedAt, long injectedDelay = 0)
    {
        Context.LastPush = (push, arrivedAt);
        Context.Observer.OnFinished(
            Context, new Sample(push, arrivedAt, arrivedAt) { BytesReceived = bytes, InjectedDelay = injectedDelay, Message = message });
    }

    /// <summary>Counts bytes that belong to an operation but to none of its samples, such as what is written to an open stream.</summary>
    public void CountBytes(Operation operation, long sent, long received) => Context.Observer.OnBytes(Context, operation, sent, received);

    /// <summary>
    /// Says that a client library has just been given a reply which has passed through the bot's faults. If it fetched that by itself, as
    /// a long poll does, the pushes that it makes of it are not delayed again.
    /// </summary>
    public void NoteLentReply()
    {
        if (Context.Network is not null && EnclosingCall.Of(Context) is null)
        {
            Context.Lent.NoteArrived(MessageKind.Push, 0);
        }
    }

    /// <summary>Adds one to a count that has no time, such as of retries. Its kind is <see cref="OperationKind.Custom"/>.</summary>
    public void Count(Operation counter) => Context.Observer.OnCounted(Context, counter);

    /// <summary>Counts a connection as open. Exactly one <see cref="ReportDisconnected"/> must follow.</summary>
    public void ReportConnected(string connectionId) => Context.Observer.OnConnected(Context, connectionId);

    /// <summary>Counts a connection as closed.</summary>
    /// <param name="connectionId">As it was given to <see cref="ReportConnected"/>.</param>
    /// <param name="unexpected">Why it dropped, which fails the iteration. Null if the bot closed it or expected the drop.</param>
    public void ReportDisconnected(string connectionId, Exception? unexpected) =>
        Context.Observer.OnDisconnected(Context, connectionId, unexpected);

    /// <summary>Fails the iteration for a cause that nobody awaits.</summary>
    public void ReportFailure(Exception cause) => Context.Observer.OnFailed(Context, cause);

    /// <summary>Asks to be told when pending operations must end. Register once for each connection, and not for each call.</summary>
    public void Register(IInterruptible connection) => Context.Register(connection);

    /// <summary>Undoes <see cref="Register"/>, for a connection that ends before its bot.</summary>
    public void Unregister(IInterruptible connection) => Context.Unregister(connection);

    /// <summary>Whether an ending counts as an error at this moment, given what the scenario expects.</summary>
    public bool CountsAsError(Ending ending) => ending.OutcomeFor(Context) is Outcome.Error or Outcome.Timeout;

    /// <summary>Marks a value, such as the bot's token, as one that no output may show.</summary>
    public void RememberSecret(string? secret) => Context.RememberToken(secret);

    /// <summary>
    /// Marks the values of secret names, such as <c>password</c>, in something that travels but is no operation's request, reply or
    /// push: an address, headers, a message on an open stream, an HTTP request, or an HTTP response whose body has been buffered.
    /// </summary>
    public void RememberSecretsIn(object? content) => Context.Observer.OnContent(content);

    /// <summary>Hides the bot's secrets in text from a server, which may repeat one when it refuses it.</summary>
    public string Redact(string text) => Context.Redact(text);

    /// <summary>Hides the bot's secrets in an ending's detail and causes. <see cref="TimedOperation"/> does this by itself.</summary>
    public Ending Redact(Ending ending) =>
        string.IsNullOrEmpty(ending.Detail) ? ending : ending with { Detail = Redact(ending.Detail), Cause = Redact(ending.Cause) };

    private Exception? Redact(Exception? error)
    {
        if (error is null)
        {
            return null;
        }

        var (message, inner) = (Redact(error.Message), Redact(error.InnerException));
        return message == error.Message && inner == error.InnerException ? error : new IOException(message, inner);
    }
}

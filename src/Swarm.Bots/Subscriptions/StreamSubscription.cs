using System.Collections.Immutable;
using System.Diagnostics;
using System.Reactive;
using System.Reactive.Disposables;
using System.Runtime.CompilerServices;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Errors;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Libraries;
using Swarm.Bots.Subscriptions;
using Swarm.Bots.Waits;

namespace Swarm;

/// <summary>
/// A bot's view of one stream of pushes. For each push, handlers and observers run first, on the bot's scheduler and in the order
/// added; then the waits that it satisfies resume. They all outlive the stream, so it can be started again after a reconnect.
/// </summary>
/// <typeparam name="T">The stream's message type.</typeparam>
public sealed class StreamSubscription<T> : IObservable<ObservedEvent<T>>, IInterruptible, IWorkingSet
{
    // From this many pushes on, it is worth fetching into the cache.
    private const int BusyFrom = 32;

    private IObserver<ObservedEvent<T>>[] _observers = [];
    private IDisposable? _call;

    /// <summary>Makes a subscription that is not started yet, and that ends with the bot.</summary>
    public StreamSubscription(BotRuntime runtime)
    {
        Runtime = runtime;
        runtime.Context.Register(this);
    }

    /// <summary>Raised, on any thread, when a stream has ended or has been stopped or replaced.</summary>
    internal event Action? StreamEnded;

    /// <summary>Whether a stream has been started and has not ended.</summary>
    public bool IsActive => _call is not null;

    /// <summary>How many pushes have arrived.</summary>
    public long MessageCount { get; private set; }

    /// <summary>The total size of those pushes in bytes.</summary>
    public long ByteCount { get; private set; }

    internal BotRuntime Runtime { get; }

    /// <summary>Whether it was made for one connection. A bot that opens one for every match must not keep them all.</summary>
    internal bool EndsWithSource { get; init; }

    internal WaitList<PushWait<T>> Waits { get; } = new();

    internal RecentPushes<T>? Recent { get; private set; }

    IEnumerable<object?> IWorkingSet.Parts => MessageCount < BusyFrom ? [] :
    [
        _call, this, Recent, Waits, Runtime, Runtime.Host, Runtime.Host.StateWaits, _observers,
        .. _observers.SelectMany(observer => (observer as IWorkingSet)?.Parts ?? [observer]),
    ];

    /// <summary>
    /// Starts reading <paramref name="call"/>, in place of any earlier stream. If the stream later breaks, the iteration fails, unless
    /// the bot expected that.
    /// </summary>
    /// <param name="call">The stream.</param>
    /// <param name="waitForHeaders">
    /// False for a server that holds its headers until the first push. The task then completes once the request is sent, the call is
    /// timed to that moment, and a later refusal fails the iteration as a stream that breaks does.
    /// </param>
    /// <returns>
    /// A task that completes when the server has accepted the stream, by sending its response headers or its first message.
    /// </returns>
    public Task Start(AsyncServerStreamingCall<T> call, bool waitForHeaders = true) => Runtime.Do(() =>
        waitForHeaders ? Begin(call, call.ResponseStream, call.ResponseHeadersAsync) : BeginOnceSent(call, call.ResponseStream));

    /// <inheritdoc cref="Start(AsyncServerStreamingCall{T}, bool)"/>
    public Task Start<TRequest>(AsyncDuplexStreamingCall<TRequest, T> call, bool waitForHeaders = true) => Runtime.Do(() =>
        waitForHeaders ? Begin(call, call.ResponseStream, call.ResponseHeadersAsync) : BeginOnceSent(call, call.ResponseStream));

    /// <summary>Calls a server-streaming method on the bot's scheduler, and reads its stream in place of any earlier one.</summary>
    /// <param name="method">A method of a Grpc.Tools client, such as <c>Client.Subscribe</c>.</param>
    /// <param name="request">What to call it with.</param>
    /// <param name="waitForHeaders">False completes the task once the request is sent, for a server that holds its headers.</param>
    /// <inheritdoc cref="Start(AsyncServerStreamingCall{T}, bool)" path="/returns"/>
    public Task Start<TRequest>(
        Func<TRequest, CallOptions, AsyncServerStreamingCall<T>> method, TRequest request, bool waitForHeaders = true) =>
        Runtime.Do(() => Start(method(request, default), waitForHeaders));

    /// <summary>Takes the messages of a message protocol's connection, from its greeting on, in place of any earlier stream.</summary>
    public void Start(IPushSource<T> connection)
    {
        var link = new PushLink<T>(this);
        Replace(link);
        connection.Receiver = link;
    }

    /// <summary>
    /// Hands over a push that a client library has received. Any thread may call it, and it never waits: the push passes through the bot's
    /// faults, is counted, and reaches handlers and waits on the scheduler, in order with the bot's other pushes and replies.
    /// </summary>
    /// <param name="message">It is kept until then and for the story, so copy what the library is going to use again.</param>
    /// <param name="name">The name of its row, such as <c>lobby/Chat</c>; the name of <typeparamref name="T"/> if null.</param>
    /// <param name="bytes">Its size, if the library tells it and its socket is not Swarm's.</param>
    public void Publish(T message, string? name = null, int bytes = 0)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(bytes);
        Runtime.Library.Pushes.TakeOrForward(new Published(this, message, OperationNames.Pushes.Get(name ?? typeof(T).Name), bytes));
    }

    /// <summary>Cancels the stream. Handlers and waits stay.</summary>
    public void Stop() => Replace(null);

    /// <summary>Calls <paramref name="handler"/> for every push until the result is disposed. If it throws, the iteration fails.</summary>
    public IDisposable Listen(Action<T> handler) => Subscribe(Observer.Create<ObservedEvent<T>>(push => handler(push.Message)));

    /// <summary>
    /// Waits for the first push from now on that satisfies <paramref name="predicate"/>. The wait is armed by this call, not by
    /// awaiting it, so make it before the request that causes the push.
    /// </summary>
    /// <param name="predicate">Runs on the bot's scheduler, after the push's handlers. It should change nothing.</param>
    /// <param name="timeout">How long to wait; <see cref="BotOptions.WaitTimeout"/> (10 seconds) if null.</param>
    /// <param name="description">What the wait is called in results. The compiler fills in the predicate's source text.</param>
    public Task<WaitResult<T>> ListenOnceUntil(
        Func<T, bool> predicate, TimeSpan? timeout = null, [CallerArgumentExpression(nameof(predicate))] string description = "") =>
        PushWait<T>.Begin(this, predicate, timeout, description);

    /// <summary>Adds an observer, which is completed when the bot ends. Rx operators that use time leave the bot's scheduler.</summary>
    public IDisposable Subscribe(IObserver<ObservedEvent<T>> observer)
    {
        ImmutableInterlocked.Update(ref _observers, static (all, added) => [.. all, added], observer);
        return Disposable.Create(() => ImmutableInterlocked.Update(ref _observers, all => Array.FindAll(all, other => other != observer)));
    }

    void IInterruptible.Interrupt(Interruption reason)
    {
        if (reason == Interruption.BotEnded)
        {
            Stop();
            Notify(Interlocked.Exchange(ref _observers, []), 0, static (observer, _) => observer.OnCompleted());
        }
    }

    /// <summary>The connection behind <paramref name="link"/> has ended.</summary>
    internal void Release(IDisposable link)
    {
        if (Forget(link) && EndsWithSource)
        {
            Runtime.Context.Unregister(this);
            ((IInterruptible)this).Interrupt(Interruption.BotEnded);
        }
    }

    /// <summary>The stakes of a wait whose timeout is no error until somebody insists on its answer.</summary>
    internal WaitStakes NewQuestion() => new(((IWaitOwner)Runtime).Silence, mustSucceed: false);

    private void Replace(IDisposable? call)
    {
        if (Interlocked.Exchange(ref _call, call) is { } earlier)
        {
            StreamEnded?.Invoke();
            earlier.Dispose();
        }
    }

    /// <returns>False if another stream has taken the place of <paramref name="call"/>.</returns>
    private bool Forget(IDisposable call)
    {
        var current = Interlocked.CompareExchange(ref _call, null, call);
        if (current == call)
        {
            StreamEnded?.Invoke();
        }

        return (current ?? call) == call;
    }

    // A timeout is handed on in the task without being thrown, so that its first throw shows that somebody awaited it.
    private Task Begin(IDisposable call, IAsyncStreamReader<T> stream, Task accepted) => Accept(call, stream, accepted).Unwrap();

    private Task BeginOnceSent(IDisposable call, IAsyncStreamReader<T> stream) =>
        Begin(call, stream, (stream as IObservedReader)?.AcceptOnceSent() ?? Task.CompletedTask);

    private async Task<Task> Accept(IDisposable call, IAsyncStreamReader<T> stream, Task accepted)
    {
        Replace(call);
        if (Runtime.Context.HasEnded)
        {
            Stop();
            throw Runtime.Ended();
        }

        var stakes = NewQuestion();
        _ = Read(call, stream, accepted);
        try
        {
            await accepted.WaitAsync(Runtime.Host.Environment.Options.WaitTimeout, Runtime.Time);
            return Task.CompletedTask;
        }
        catch (TimeoutException) when (!accepted.IsCompleted)
        {
            var timeout = new WaitTimeoutException(
                $"The server did not accept {Runtime.Name}'s stream {NameOf(stream)} in time",
                "It sent neither headers nor a message. "
                + "If it holds its headers until the first push, use Start(call, waitForHeaders: false).");
            ThrowWatch.Listen();
            var bot = Runtime.Context;
            stakes.Judge(timeout, bot.Observer, bot, new Operation(OperationKind.Call, NameOf(stream)), bot.Time);
            return Task.FromException(timeout);
        }
    }

    private async Task Read(IDisposable call, IAsyncStreamReader<T> stream, Task accepted)
    {
        // Handlers run long after the call that started the stream, and are no part of its trace.
        Activity.Current = null;
        var observed = stream as IObservedReader;
        try
        {
            while (await stream.MoveNext(CancellationToken.None) && _call == call)
            {
                Deliver(stream.Current, observed?.CurrentBytes ?? 0, observed?.CurrentArrivedAt ?? Runtime.Time.GetTimestamp());
            }
        }
        catch (Exception error)
        {
            // A stream that was never accepted is reported by Start.
            if (_call == call && accepted.IsCompletedSuccessfully && !Runtime.Context.HasEnded && observed?.EndWasExpected != true)
            {
                Report($"{Runtime.Name}'s stream {NameOf(stream)} broke", error);
            }
        }
        finally
        {
            Forget(call);
            call.Dispose();
        }
    }

    internal void Deliver(T message, int bytes, long arrivedAt)
    {
        var push = new ObservedEvent<T>(message, ++MessageCount, bytes, arrivedAt);
        ByteCount += bytes;
        (Recent ??= new()).Add(push);
        if (MessageCount == BusyFrom)
        {
            Runtime.Context.NoteChanged(this);
        }

        var waits = Waits.Snapshot;
        Notify(_observers, push, static (observer, push) => observer.OnNext(push));
        Runtime.Host.Pushed?.Invoke();
        PushWait<T>.Offer(waits, push);
        StateWait.CheckAll(Runtime, message, arrivedAt);
    }

    // Unlike an Rx subject, one observer that throws costs the others nothing.
    private void Notify<TState>(IObserver<ObservedEvent<T>>[] observers, TState state, Action<IObserver<ObservedEvent<T>>, TState> notify)
    {
        foreach (var observer in observers)
        {
            try
            {
                notify(observer, state);
            }
            catch (Exception error)
            {
                Report($"{Runtime.Name}'s handler of {typeof(T).Name} threw", error);
            }
        }
    }

    private void Report(string what, Exception cause) =>
        Runtime.Context.Observer.OnFailed(Runtime.Context, new BotFailedException(what, cause));

    private static string NameOf(IAsyncStreamReader<T> stream) => (stream as IObservedReader)?.Method ?? $"of {typeof(T).Name}";

    private sealed class Published(StreamSubscription<T> to, T message, Operation operation, int bytes)
        : LibraryPush(to.Runtime.Library.Pushes, operation, bytes)
    {
        public override object? Message => message;

        public override void Raise() => to.Deliver(message, Bytes, ArrivedAt);
    }
}

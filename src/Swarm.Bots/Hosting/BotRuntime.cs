using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Libraries;
using Swarm.Bots.Messages;
using Swarm.Bots.Scheduling;
using Swarm.Bots.Ticks;
using Swarm.Bots.Waits;

namespace Swarm;

/// <summary>One bot's scheduler, clock, modules and services.</summary>
public sealed class BotRuntime : IWaitOwner
{
    private const double MaxTicksPerSecond = 1000;

    private Task? _ending;
    private LibraryBridge? _library;
    private ExpectedSilence? _silence;

    internal BotRuntime(BotHost host, BotContext context, AsyncServiceScope scope, bool endsWithIteration)
    {
        Host = host;
        Context = context;
        context.Runtime = this;
        EndsWithIteration = endsWithIteration;
        Services = new BotServices(this, scope);
    }

    /// <summary>The bot's name, such as <c>host</c> or <c>GameClient-2</c>.</summary>
    public string Name => Context.Name;

    /// <summary>The bot's id, which is unique in the run and is on all its spans.</summary>
    public string Id => Context.Id;

    /// <summary>The clock. Pass it to delays, so that tests can fake it.</summary>
    public TimeProvider Time => Context.Time;

    /// <summary>Random choices of this bot, which follow from the run's seed and the iteration's number.</summary>
    public Random Random => field ??= Host.CreateRandom(this);

    /// <summary>Times stretches of code in this bot's name.</summary>
    public IInstrumentationFactory Instrumentation => field ??= new InstrumentationFactory(Host, Context);

    /// <summary>
    /// Runs what is posted to it on the bot's scheduler, for an SDK that expects a game's main thread. It is the current one while the bot
    /// and its modules are constructed, and inside <c>Call</c>, <see cref="Poll"/> and the callbacks that are posted to it.
    /// </summary>
    public SynchronizationContext SynchronizationContext => Host.MainThread;

    internal BotHost Host { get; }

    internal LibraryBridge Library => _library ?? CreateLibrary();

    internal BotContext Context { get; }

    internal BotServices Services { get; }

    internal bool EndsWithIteration { get; }

    BotContext IWaitOwner.Context => Context;

    TimeSpan IWaitOwner.WaitTimeout => Host.Environment.Options.WaitTimeout;

    Exception? IWaitOwner.Failure => Host.Failure;

    ExpectedSilence IWaitOwner.Silence => LazyInitializer.EnsureInitialized(ref _silence, static () => new());

    WaitList<StateWait> IWaitOwner.StateWaits => Host.StateWaits;

    /// <summary>
    /// Builds a module and returns its proxy. The module's constructor may take the runtime, gRPC clients, registered services, and
    /// the interfaces of modules that were added before it.
    /// </summary>
    public TInterface AddModule<TInterface, TModule>()
        where TInterface : class, IBotModule
        where TModule : class, TInterface => Services.AddModule<TInterface, TModule>();

    /// <summary>
    /// Gets one of the bot's modules, a gRPC client on the bot's connection, or a registered service. Scoped services are per bot.
    /// </summary>
    public T GetService<T>()
        where T : class => Services.GetRequiredService<T>();

    /// <summary>
    /// Makes one call of any client library a call of Swarm's: it has a row, the default timeout, a span and a step in the story, the
    /// bot's faults act on it, and its error fails the run even if it is caught. The caller gets the library's own exception.
    /// </summary>
    /// <param name="name">The name of its row, such as <c>lobby/Say</c>. Keep ids out of it.</param>
    /// <param name="call">Starts it, on the bot's scheduler. The token fires when Swarm gives the call up.</param>
    /// <param name="request">What the story shows as its request.</param>
    /// <param name="cancellation">Gives it up early.</param>
    public Task Call(string name, Func<CancellationToken, Task> call, object? request = null, CancellationToken cancellation = default) =>
        Library.Call<NoReply>(OperationNames.Calls.Get(name), request, call, cancellation);

    /// <inheritdoc cref="Call(string, Func{CancellationToken, Task}, object, CancellationToken)"/>
    public Task<T> Call<T>(
        string name, Func<CancellationToken, Task<T>> call, object? request = null, CancellationToken cancellation = default) =>
        Library.Call<T>(OperationNames.Calls.Get(name), request, call, cancellation);

    /// <summary>
    /// Puts a generated proxy in front of a library's interface. Each method that returns a task is a <c>Call</c>, each event is a push
    /// whose handlers run on the bot's scheduler, and all else passes straight through.
    /// </summary>
    /// <typeparam name="T">An interface, of any assembly.</typeparam>
    public T Wrap<T>(T library)
        where T : class => ProxyFactory.CreateForLibrary(library ?? throw new ArgumentNullException(nameof(library)), this);

    /// <summary>Disposes a client library when the bot ends, as a module is: last added first, before the bot's sockets close.</summary>
    /// <param name="library">An <see cref="IAsyncDisposable"/> or <see cref="IDisposable"/>.</param>
    /// <returns>The same object.</returns>
    public T Own<T>(T library)
        where T : class
    {
        Services.Own(library is IAsyncDisposable or IDisposable
            ? library
            : throw new ArgumentException($"{typeof(T).Name} cannot be disposed. Close it in a module's DisposeAsync.", nameof(library)));
        return library;
    }

    /// <summary>Makes the record of a connection that a client library keeps, to report its connect and its loss with.</summary>
    /// <param name="name">Its connects get the row <c>connect NAME</c>.</param>
    public LibraryConnection TrackConnection(string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return new LibraryConnection(Library, name);
    }

    /// <summary>
    /// Calls the method that an SDK expects a game to call each frame, on the bot's scheduler, until the bot ends or the result is
    /// disposed. If it throws, the iteration fails.
    /// </summary>
    /// <param name="poll">Such as <c>client.Poll</c>. It must not block.</param>
    /// <param name="perSecond">The frame rate, at most 1,000. The frames get the row <c>poll</c>.</param>
    public IDisposable Poll(Action poll, double perSecond = 60) => Tick(Ticker.PollRow, perSecond, _ =>
    {
        using var mainThread = BotSynchronizationContext.Install(SynchronizationContext);
        poll();
        return Task.CompletedTask;
    });

    /// <summary>Runs code that has no proxy on the bot's scheduler: at once if the caller is already there.</summary>
    public Task Do(Func<Task> work) => Host.Scheduler.Run(work);

    /// <inheritdoc cref="Do(Func{Task})"/>
    public Task<T> Do<T>(Func<Task<T>> work) => Host.Scheduler.Run(work);

    /// <inheritdoc cref="Do(Func{Task})"/>
    public Task<T> Do<T>(Func<T> work) => Do(() => Task.FromResult(work()));

    /// <inheritdoc cref="Do(Func{Task})"/>
    public Task Do(Action work) => Do(() =>
    {
        work();
        return Task.CompletedTask;
    });

    /// <summary>
    /// Runs <paramref name="job"/> on the bot's scheduler once every <paramref name="period"/>, first after one period, until the
    /// bot ends or the result is disposed. Runs never overlap. A job that throws fails the iteration. The row <c>every</c> counts
    /// the periods that it missed, as for <see cref="Tick(double, Func{long, Task})"/>.
    /// </summary>
    public IDisposable Every(TimeSpan period, Func<Task> job)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(period, TimeSpan.FromMilliseconds(1));
        return new Ticker(Context, Host.Environment.Ticks, Ticker.EveryRow, period.TotalSeconds, 1, _ => job());
    }

    /// <summary>
    /// Runs <paramref name="job"/> on the bot's scheduler at a steady rate, until the bot ends or the result is disposed. Bots are spread
    /// over the period, and runs never overlap. A job that throws fails the iteration. The row <c>tick</c> counts late and skipped ticks.
    /// If Swarm itself is too late for over 1% of them, the run is invalid; those that pass while the job awaits are only counted.
    /// </summary>
    /// <param name="perSecond">Above 0, and at most 1,000.</param>
    /// <param name="job">It is given the tick's number, from 0. The number of a skipped tick is left out.</param>
    public IDisposable Tick(double perSecond, Func<long, Task> job) => Tick(Ticker.TickRow, perSecond, job);

    /// <inheritdoc cref="Tick(double, Func{long, Task})"/>
    public IDisposable Tick(double perSecond, Action<long> job) => Tick(perSecond, tick =>
    {
        job(tick);
        return Task.CompletedTask;
    });

    /// <summary>
    /// Waits until <paramref name="condition"/> holds. It is checked on the bot's scheduler, at once and after each push.
    /// </summary>
    /// <param name="condition">Reads the state of this bot, or of others of the same instance.</param>
    /// <param name="timeout">How long to wait; <see cref="BotOptions.WaitTimeout"/> (10 seconds) if null.</param>
    /// <param name="description">What the wait is called in results. The compiler fills in the condition's source text.</param>
    /// <exception cref="WaitTimeoutException">The condition did not hold in time, which fails the run even if it is caught.</exception>
    public Task WaitUntil(
        Func<bool> condition, TimeSpan? timeout = null, [CallerArgumentExpression(nameof(condition))] string description = "") =>
        Do(() => StateWait.Begin(this, condition, timeout, description));

    /// <summary>
    /// Declares that this bot's waits may time out: those that begin or end before the result is disposed. Such a wait still throws, but
    /// is no error of the run.
    /// </summary>
    public IDisposable ExpectSilence() => ((IWaitOwner)this).Silence.Declare();

    string IWaitOwner.Format(object? message) => Context.Secrets.Hide(MessageFormatter.Format(message));

    Exception IWaitOwner.Ended() => Ended();

    internal Task End() => Do(() => _ending ??= EndOnce());

    internal ObjectDisposedException Ended() => new(
        objectName: null, $"{Name} has been disposed. A bot spawned in Run ends with its iteration; spawn it in SetUp to keep it.");

    private Ticker Tick(Operation row, double perSecond, Func<long, Task> job)
    {
        ArgumentNullException.ThrowIfNull(job);
        if (perSecond is not (> 0 and <= MaxTicksPerSecond))
        {
            throw new ArgumentOutOfRangeException(
                nameof(perSecond), perSecond, "A bot ticks more than 0 and at most 1,000 times a second.");
        }

        var phase = (double)SeededRandom.Derive(Context.Seed, row.Name) / ulong.MaxValue;
        return new Ticker(Context, Host.Environment.Ticks, row, 1 / perSecond, phase, job);
    }

    private LibraryBridge CreateLibrary()
    {
        lock (Services)
        {
            return _library ??= new LibraryBridge(this, Host.Scheduler, Host.MainThread, Host.Environment.CallRules);
        }
    }

    private async Task EndOnce()
    {
        Context.IsEnding = true;
        try
        {
            // Modules go first, while the connection is still open, so that one can log out.
            await Services.DisposeModules();
        }
        finally
        {
            Context.Interrupt(Interruption.BotEnded);
            Host.Remove(this);
            await Services.DisposeScope();
        }
    }
}

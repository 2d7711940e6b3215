using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Scheduling;
using Swarm.Bots.Waits;

namespace Swarm.Bots.Hosting;

/// <summary>Spawns and owns the bots of one instance, script or lone bot, which share a scheduler, an inbox and an observer.</summary>
internal sealed class BotHost
{
    private readonly string _name;
    private readonly List<BotRuntime> _bots = [];
    private (SeededRandom Random, ulong BotSeed)[] _longLivedRandoms = [];
    private long? _iteration;
    private ulong _seed;
    private int _spawned;
    private int _spawnedBefore;

    public BotHost(BotEnvironment environment, string name, BotObserver observer, SchedulerLayout layout = SchedulerLayout.Exclusive)
    {
        _name = name;
        Environment = environment;
        Observer = observer;
        Scheduler = new InstanceScheduler(layout);
        Inbox = new Inbox(Scheduler.Exclusive, environment.Time, observer);
        MainThread = new BotSynchronizationContext(Scheduler.Exclusive, Inbox);
        Scopes = new ScopeRecorder(observer, environment.Time, environment.DebugLog);
    }

    public BotEnvironment Environment { get; }

    public BotObserver Observer { get; }

    public InstanceScheduler Scheduler { get; }

    public Inbox Inbox { get; }

    /// <summary>For SDKs that were made for a game engine.</summary>
    public SynchronizationContext MainThread { get; }

    public ScopeRecorder Scopes { get; }

    /// <summary>Pending waits on state. They are kept together, since a condition may read any bot.</summary>
    public WaitList<StateWait> StateWaits { get; } = new();

    /// <summary>Called after the handlers of each push to any of the bots, and before the waits that it satisfies resume.</summary>
    public Action? Pushed { get; set; }

    /// <summary>What waits throw when they are interrupted by <see cref="Interruption.IterationFailed"/>.</summary>
    public Exception? Failure { get; private set; }

    /// <summary>Whether disposing a bot throws <see cref="Failure"/>, because nobody else would report it.</summary>
    public bool ReportsFailureOnDispose { get; init; }

    /// <summary>Where the bots' own figures go; null outside a run.</summary>
    public IMetrics? Metrics { get; init; }

    /// <summary>Whether any bot that was spawned in an iteration is still alive.</summary>
    public bool HasIterationBots => _bots.Count > 0 && _bots[^1].EndsWithIteration;

    /// <summary>Starts a stretch of spawning. Bots spawned while <paramref name="iteration"/> is null live as long as the host.</summary>
    public void Begin(long? iteration, ulong seed)
    {
        if (_iteration is null)
        {
            _spawnedBefore = _spawned;
        }

        (_iteration, _seed, _spawned, Failure) = (iteration, seed, _spawnedBefore, null);
        foreach (var (random, botSeed) in _longLivedRandoms)
        {
            random.Reseed(SeededRandom.Derive(botSeed, (long)seed));
        }
    }

    /// <summary>
    /// Makes a bot's random choices. Those of a long-lived bot start afresh with each iteration, so that one iteration can be run again
    /// without all that came before it.
    /// </summary>
    public Random CreateRandom(BotRuntime bot)
    {
        var random = new SeededRandom(SeededRandom.Derive(bot.Context.Seed, (long)_seed));
        if (!bot.EndsWithIteration)
        {
            lock (_bots)
            {
                _longLivedRandoms = [.. _longLivedRandoms, (random, bot.Context.Seed)];
            }
        }

        return random;
    }

    public TBot Spawn<TBot>(string? name = null)
        where TBot : BotClientBase
    {
        var ordinal = Interlocked.Increment(ref _spawned);
        name ??= string.Create(CultureInfo.InvariantCulture, $"{typeof(TBot).Name}-{ordinal}");
        var id = _iteration is { } iteration
            ? string.Create(CultureInfo.InvariantCulture, $"{_name}/{iteration}/{name}")
            : $"{_name}/{name}";
        var context = new BotContext(name, id, SeededRandom.Derive(_seed, ordinal), Environment.Time, Inbox, Observer)
        {
            ClassName = typeof(TBot).Name,
        };
        var scope = Environment.Scopes.CreateAsyncScope();
        var runtime = new BotRuntime(this, context, scope, endsWithIteration: _iteration is not null);
        scope.ServiceProvider.GetRequiredService<CurrentBot>().Runtime = runtime;

        // Listed before it is built, so that what a throwing constructor leaves behind is disposed too.
        lock (_bots)
        {
            _bots.Add(runtime);
        }

        Observer.OnSpawned(context);
        foreach (var hook in Environment.SpawnHooks)
        {
            hook.Prepare(context);
        }

        // An SDK that a bot or module makes in its constructor may keep the context that it finds there.
        using var mainThread = BotSynchronizationContext.Install(MainThread);
        return runtime.Services.Create<TBot>();
    }

    /// <summary>Whether <paramref name="bot"/> outlives iterations.</summary>
    public bool IsLongLived(BotContext bot) => Array.Exists(Bots(), runtime => runtime.Context == bot && !runtime.EndsWithIteration);

    /// <summary>Ends every pending call and wait with <paramref name="cause"/>. Call it on the exclusive scheduler.</summary>
    public void Fail(Exception cause)
    {
        Failure ??= cause;
        Interrupt(Interruption.IterationFailed);
    }

    /// <summary>Call it on the exclusive scheduler.</summary>
    public void Interrupt(Interruption reason)
    {
        if (reason == Interruption.GraceOver)
        {
            // A scope that polls is kept waiting by the backend even while it pauses between two calls.
            Scopes.NoteCutOff();
        }

        foreach (var bot in Bots())
        {
            bot.Context.Interrupt(reason);
        }
    }

    /// <summary>Disposes the iteration's bots, or all of them. It throws only after every one has been disposed.</summary>
    public Task DisposeBots(bool all) =>
        Task.WhenAll(Bots().Where(bot => all || bot.EndsWithIteration).Select(static bot => bot.End()));

    public void Remove(BotRuntime bot)
    {
        lock (_bots)
        {
            _bots.Remove(bot);
        }

        Observer.OnEnded(bot.Context);
    }

    public BotRuntime[] Bots()
    {
        lock (_bots)
        {
            return [.. _bots];
        }
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using Microsoft.Extensions.Logging;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Core.Blackboard;
using Swarm.Core.Exploring;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>The <c>swarm</c> that one instance's code is handed.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The token sources have no timers, and scenario code may hold their tokens.")]
internal sealed class InstanceContext : ISwarmAgent, IExploringAgent
{
    // A longer halt changes the load itself: starts queue up behind it, and then come in a burst.
    private static readonly TimeSpan LongestFeedRead = TimeSpan.FromMilliseconds(500);

    private readonly ScenarioRun _scenario;
    private readonly SeededRandom _random = new(0);
    private readonly CancellationTokenSource _stopping = new();
    private CancellationTokenSource _cancellation = new();
    private InstanceBlackboard? _blackboard;
    private InstanceExplorer? _explorer;
    private long _feedWaitEndedAt = long.MinValue;

    public InstanceContext(ScenarioRun scenario, int number, BotObserver observer)
    {
        _scenario = scenario;
        Instance = number;
        Name = number < 0 ? scenario.Name : string.Create(CultureInfo.InvariantCulture, $"{scenario.Name}#{number}");
        Host = new BotHost(scenario.Agent.Bots, Name, observer, scenario.Layout) { Metrics = scenario.Metrics };
    }

    public BotHost Host { get; }

    public string Scenario => _scenario.Name;

    public string Name { get; }

    public int Instance { get; }

    public int PlannedInstances => _scenario.PlannedInstances;

    public long Iteration { get; private set; } = -1;

    public Random Random => _random;

    public TimeProvider Time => Host.Environment.Time;

    public TimeSpan WaitTimeout => Host.Environment.Options.WaitTimeout;

    public BotObserver Observer => Host.Observer;

    public CancellationToken Stopping => _stopping.Token;

    CancellationToken ISwarmAgent.Stopping
    {
        get
        {
            HeedsStopping = true;
            return Stopping;
        }
    }

    /// <summary>Whether the scenario's code has asked to be told of the stop, so that it may last until then by choice.</summary>
    public bool HeedsStopping { get; private set; }

    /// <summary>The timestamp at which <see cref="Stopping"/> fired, if it has.</summary>
    public long? StoppingSince { get; private set; }

    public CancellationToken Cancellation => _cancellation.Token;

    public IBlackboard Blackboard => _blackboard ?? OpenBlackboard();

    /// <summary>Null for an instance that has never used it.</summary>
    public InstanceBlackboard? UsedBlackboard => _blackboard;

    public InstanceExplorer Explorer => LazyInitializer.EnsureInitialized(
        ref _explorer,
        () => new InstanceExplorer(this, _scenario.Agent.Coverage, _scenario.Direction, _scenario.Direction?.ScriptOf(Instance)));

    /// <summary>Null for an instance that has never had moves or properties.</summary>
    public InstanceExplorer? UsedExplorer => _explorer;

    /// <summary>The number of its present or last iteration; null before the first.</summary>
    public long? LatestIteration { get; private set; }

    /// <summary>The present step's wait in <see cref="UntilStopping"/>, if it has begun one.</summary>
    public Task? Parked { get; private set; }

    /// <summary>How long the present step has waited for files to be read, in timestamp units. That is no part of its time.</summary>
    public long FeedWait { get; private set; }

    public IMetrics Metrics => _scenario.Metrics;

    public IInstrumentationFactory Instrumentation => field ??= new InstrumentationFactory(Host, bot: null);

    public ILogger Log => _scenario.Log;

    public Pauses Pauses { get; } = new();

    public Task Think(TimeSpan duration)
    {
        var (pause, clock) = (Task.Delay(duration, Time, Cancellation), _scenario.Agent.Clock);
        var now = clock.Now;
        Pauses.Begin(now, duration == Timeout.InfiniteTimeSpan ? long.MaxValue - 1 : now + clock.ToTicks(duration));
        return pause;
    }

    public Task Think(TimeSpan shortest, TimeSpan longest)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(shortest, longest);
        return Think(shortest + ((longest - shortest) * Random.NextDouble()));
    }

    public async Task UntilStopping()
    {
        var woken = new TaskCompletionSource();
        var cancellation = Cancellation;
        (Parked, HeedsStopping) = (woken.Task, true);
        if (StoppingSince is null)
        {
            Pauses.Begin(Time.GetTimestamp(), long.MaxValue);
        }

        using (Stopping.UnsafeRegister(Wake, woken))
        using (cancellation.UnsafeRegister(Wake, woken))
        {
            await woken.Task;
        }

        cancellation.ThrowIfCancellationRequested();

        static void Wake(object? woken) => ((TaskCompletionSource)woken!).TrySetResult();
    }

    public void StopRun(string reason) =>
        _scenario.Agent.Notify(new Notice(NoticeKind.Warning, $"{Scenario} stopped the run early: {reason}", StopsRun: true));

    public void FailRun(string reason) =>
        _scenario.Agent.Notify(new Notice(NoticeKind.Failed, $"{Scenario} failed the run: {reason}", StopsRun: true));

    public void WaitedForFeed(string path, long since)
    {
        // Branches that wait side by side count once.
        var now = Time.GetTimestamp();
        FeedWait += now - Math.Max(since, _feedWaitEndedAt);
        _feedWaitEndedAt = now;
        if (_scenario.Agent.Clock.HasStarted && Time.GetElapsedTime(since, now) > LongestFeedRead)
        {
            _scenario.Agent.Notify(new Notice(
                NoticeKind.Invalid,
                $"{Scenario} stood still while Swarm read the feed \"{path}\" during the run. "
                + "Keep the feed in a field or property of the scenario, and it is read before the clock starts."));
        }
    }

    /// <summary>Makes ready for a step, with a fresh <see cref="Cancellation"/> if the last step used it up.</summary>
    public void Begin(long? iteration, ulong seed)
    {
        Iteration = iteration ?? -1;
        if (iteration is not null)
        {
            LatestIteration = iteration;
            _explorer?.BeginIteration();
        }

        Parked = null;
        FeedWait = 0;
        Pauses.Clear();
        _random.Reseed(seed);
        Host.Begin(iteration, seed);
        if (_cancellation.IsCancellationRequested)
        {
            _cancellation = new();
        }
    }

    /// <summary>Callbacks run inline, so call this and <see cref="SignalCancellation"/> on the scheduler.</summary>
    public void SignalStopping()
    {
        StoppingSince ??= Time.GetTimestamp();
        Pauses.EndOpen(StoppingSince.Value);
        SwarmCancellation.Cancel(_stopping);
    }

    public void SignalCancellation() => SwarmCancellation.Cancel(_cancellation);

    private InstanceBlackboard OpenBlackboard() =>
        LazyInitializer.EnsureInitialized(ref _blackboard, () => new InstanceBlackboard(_scenario.Agent.Blackboard, this));
}

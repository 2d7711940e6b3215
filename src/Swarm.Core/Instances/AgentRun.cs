using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Core.Blackboard;
using Swarm.Core.Exploring;
using Swarm.Core.Failures;
using Swarm.Core.Health;
using Swarm.Core.Scenarios;
using Swarm.Core.Statistics;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>What all instances of one run on one agent share.</summary>
internal sealed class AgentRun
{
    private const int MaxNotices = 50;
    private const int MaxNoticeLength = 1000;

    private readonly ConcurrentDictionary<Notice, bool> _noticed = new();
    private readonly ConcurrentQueue<Notice> _notices = new();
    private volatile bool _stopRequested;
    private long _graceTicks;

    public AgentRun(IServiceProvider services, RunPlan plan, LoadHostOptions options)
    {
        Services = services;
        Plan = plan;
        _graceTicks = plan.Grace.Ticks;
        Options = options;
        Room = new InstanceRoom(options.InstanceLimit);
        Bots = BotEnvironment.Of(services);
        Faults = new FaultReachLog(Bots.SpawnHooks.Length > 0);
        Clock = new RunClock(Bots.Time, plan.Warmup, options.ClockOffset);
        Statistics = new RunStatistics(Clock, [.. plan.Scenarios.Select(scenario => scenario.Name)]);
        Pacer = new Sleeper(Bots.Time);
        var clusterStore = services.GetService<IBlackboardStore>();
        HasPeers = clusterStore is not null && options.Shard.Count > 1;
        Blackboard = new RunBlackboard(clusterStore ?? new LocalBlackboardStore(Bots.Time, options.Shard), options.Shard, services)
        {
            IsTimed = plan.Scenarios.Any(scenario => scenario.Load.Length is not null),
        };
        Rerun = services.GetService<Rerun>();
        HealthFilter = services.GetService<HealthFilter>() ?? (static measured => measured);
        Isolation = services.GetService<IStepIsolation>();
        Listeners = [.. services.GetServices<IInstanceListener>()];
        (Instances, LiveBots, ConnectedBots) = (Gauges[GaugeNames.Instances], Gauges[GaugeNames.Bots], Gauges[GaugeNames.Connected]);
    }

    public IServiceProvider Services { get; }

    public RunPlan Plan { get; }

    public LoadHostOptions Options { get; }

    public InstanceRoom Room { get; }

    public BotEnvironment Bots { get; }

    public RunClock Clock { get; }

    public RunStatistics Statistics { get; }

    public Gauges Gauges { get; } = new();

    public Gauge Instances { get; }

    public Gauge LiveBots { get; }

    public Gauge ConnectedBots { get; }

    public FailureLog Failures { get; } = new();

    public FaultReachLog Faults { get; }

    public Coverage Coverage { get; } = new();

    /// <summary>Null in an ordinary run.</summary>
    public Rerun? Rerun { get; }

    public HealthMonitor Health { get; } = new();

    public HealthFilter HealthFilter { get; }

    /// <summary>Wakes the thread that runs the present phase, when something that it waits for has changed.</summary>
    public Sleeper Pacer { get; }

    public RunBlackboard Blackboard { get; }

    /// <summary>Whether other agents use the same blackboard, as in a cluster. Shards each have their own.</summary>
    public bool HasPeers { get; }

    public IStepIsolation? Isolation { get; }

    public IReadOnlyList<IInstanceListener> Listeners { get; }

    public bool IsStopRequested => _stopRequested;

    /// <summary>The plan's, unless <see cref="ShortenGrace"/> has cut it.</summary>
    public TimeSpan Grace => TimeSpan.FromTicks(Volatile.Read(ref _graceTicks));

    public void ShortenGrace(TimeSpan grace) => Volatile.Write(ref _graceTicks, Math.Min(Grace.Ticks, grace.Ticks));

    public void RequestStop()
    {
        _stopRequested = true;
        Pacer.Wake();
    }

    /// <summary>Queues a notice for the next snapshot, once however often it is given. Of each kind, the first 50 are kept.</summary>
    public void Notify(Notice notice)
    {
        notice = notice with { Text = BoundedText.Cut(Options.Redact(notice.Text), MaxNoticeLength) };
        if (_noticed.Keys.Count(other => (other.Kind, other.StopsRun) == (notice.Kind, notice.StopsRun)) < MaxNotices
            && _noticed.TryAdd(notice, true))
        {
            _notices.Enqueue(notice);
        }

        if (notice.StopsRun)
        {
            RequestStop();
        }
    }

    public void Fail(FailureGroup failure)
    {
        // The controller judges the limit over all agents, but only once a second. This agent need not wait for that.
        if (Failures.Add(failure) >= Plan.MaxErrors)
        {
            RequestStop();
        }
    }

    public List<Notice> TakeNotices()
    {
        List<Notice> notices = [];
        while (_notices.TryDequeue(out var notice))
        {
            notices.Add(notice);
        }

        return notices;
    }
}

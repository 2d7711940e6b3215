using System.Collections.Concurrent;
using Swarm.Core.Health;
using Swarm.Core.Instances;
using Swarm.Core.Timing;
using Swarm.Core.Workers;
using Swarm.Results;

namespace Swarm.Core.Runs;

/// <summary>Publishes an agent's snapshots, on each whole second of the run's clock, from a thread that no scenario can block.</summary>
internal sealed class SnapshotPump(AgentRun agent, IReadOnlyList<ScenarioLoad> mainLoads, IRunSink sink)
{
    private static readonly TimeSpan ProbePeriod = TimeSpan.FromMilliseconds(50);

    private readonly Lock _gate = new();
    private readonly Sleeper _sleeper = new(agent.Clock.Time);
    private readonly ConcurrentQueue<IntervalSnapshot> _taken = new();
    private long _sequence;
    private int _second = IntervalSnapshot.BeforeClock;
    private long _nextAt = agent.Clock.Now + agent.Clock.ToTicks(TimeSpan.FromSeconds(1));
    private volatile bool _finishing;

    /// <summary>The timestamp at which the last iteration ended, once it has.</summary>
    public long? DrainedAt { get; set; }

    /// <summary>Blocks until <see cref="Finish"/>, and ends by publishing the last snapshot.</summary>
    public void Run()
    {
        using var health = agent.Health;
        using var guard = new PoolGuard();
        health.Start();
        while (!_finishing)
        {
            health.Probe();
            lock (_gate)
            {
                if (agent.Clock.Now >= _nextAt)
                {
                    Take(isLast: false);
                }
            }

            Publish();
            _sleeper.SleepUntil(Math.Min(Volatile.Read(ref _nextAt), agent.Clock.Now + agent.Clock.ToTicks(ProbePeriod)));
        }

        Take(isLast: true);
        Publish();
    }

    /// <summary>Closes the set-up's interval and starts the clock, with nothing between the two.</summary>
    public void StartClock()
    {
        lock (_gate)
        {
            Take(isLast: false);
            agent.Clock.Start();
            (_second, _nextAt) = (0, agent.Clock.At(TimeSpan.FromSeconds(1)));
        }
    }

    public void Finish()
    {
        _finishing = true;
        _sleeper.Wake();
    }

    private void Publish()
    {
        while (_taken.TryDequeue(out var snapshot))
        {
            sink.Publish(snapshot);
        }
    }

    private void Take(bool isLast)
    {
        var (clock, redact) = (agent.Clock, agent.Options.Redact);
        var now = clock.Now;
        var elapsed = clock.ElapsedAt(now).TotalSeconds;
        var (operations, schedulerDelay, lateness) = agent.Statistics.Take();
        var gauges = ReadGauges();

        // Read after the gauges: if starts had not ended by now, the levels are those under load.
        var startsEndedAt = mainLoads.Select(load => load.StartsEndedAt).DefaultIfEmpty(0).Max();
        _taken.Enqueue(new IntervalSnapshot
        {
            Agent = agent.Options.AgentName,
            Sequence = _sequence++,
            Second = _second,
            ElapsedSeconds = elapsed,
            At = clock.SharedNow,
            StartsEndedAt = startsEndedAt == long.MaxValue ? null : clock.ElapsedAt(startsEndedAt).TotalSeconds,
            DrainedAt = DrainedAt is { } drained ? clock.ElapsedAt(drained).TotalSeconds : null,
            IsLast = isLast,
            Operations =
            [
                .. operations.Select(operation =>
                    operation.Kind == OperationKind.Iteration ? operation : operation with { Name = redact(operation.Name) }),
            ],
            Gauges = gauges,
            Loads = [.. mainLoads.Select(load => load.Facts)],
            Faults = isLast ? agent.Faults.Take() : [],
            Properties = agent.Coverage.Properties(redact),
            Moves = agent.Coverage.Moves(redact),
            Failures = agent.Failures.Take(),
            Notices = agent.TakeNotices(),
            Health = agent.HealthFilter(TakeHealth() with { SchedulerDelay = schedulerDelay, Lateness = lateness }),
        });

        _second = clock.HasStarted ? (int)elapsed : IntervalSnapshot.BeforeClock;
        _nextAt = clock.HasStarted ? clock.At(TimeSpan.FromSeconds(_second + 1)) : now + clock.ToTicks(TimeSpan.FromSeconds(1));
    }

    // Running iterations are counted here rather than kept, which would make every iteration write to memory that all cores share.
    private Dictionary<string, GaugeLevel> ReadGauges()
    {
        var gauges = agent.Gauges.Take().DistinctBy(gauge => agent.Options.Redact(gauge.Key))
            .ToDictionary(gauge => agent.Options.Redact(gauge.Key), gauge => gauge.Value);
        var running = mainLoads.Sum(load => load.Workers().Count(worker => worker.Instance?.CurrentStep == FailureStep.Run));
        gauges[GaugeNames.Running] = new GaugeLevel(running, running);
        gauges.TryAdd(GaugeNames.QueuedStarts, default);
        return gauges;
    }

    private HealthSample TakeHealth() =>
        agent.Clock.IsReal ? agent.Health.Take() : agent.Health.Take() with { CompilingMs = 0, LongestGcPauseMs = 0 };
}

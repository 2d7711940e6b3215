using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Instances;
using Swarm.Core.Load;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// One scenario's workers on one agent, from their set-up to the end of their grace. A derived class decides when iterations start.
/// </summary>
internal abstract class ScenarioLoad(ScenarioRun scenario, Portion portion, LoadUnit unit)
{
    /// <summary>How long the pacing thread leaves something that changes all the time, such as a ramp.</summary>
    protected static readonly TimeSpan ShortestPause = TimeSpan.FromMilliseconds(10);

    private const int WorkersPerTurn = 32;

    private readonly ConcurrentQueue<(double Level, TimeSpan From)> _newLevels = new();
    private readonly HashSet<Worker> _workers = [];
    private readonly TaskCompletionSource _begun = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _noMoreInstances = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private long _startsEndedAt = long.MaxValue;
    private long _lastIterationEndedAt = long.MinValue;
    private List<Worker>? _firstWorkers;
    private TimeSpan _pacedUntil;
    private long _instances;
    private int _settingUp;

    public ScenarioRun Scenario { get; } = scenario;

    public Task Begun => _begun.Task;

    /// <summary>Completes when no start is left for a new instance to take.</summary>
    public Task NoMoreInstances => _noMoreInstances.Task;

    public bool WantsInstances => !NoMoreInstances.IsCompleted;

    public bool HaveStartsEnded => StartsEndedAt != long.MaxValue;

    public long StartsEndedAt => Volatile.Read(ref _startsEndedAt);

    public long DrainedAt => Math.Max(StartsEndedAt, Volatile.Read(ref _lastIterationEndedAt));

    public bool IsGraceOver { get; private set; }

    /// <summary>What the verdict needs to tell whether the load was made. Any thread may read it.</summary>
    public virtual LoadFacts Facts => new(Scenario.Name);

    /// <summary>Whether it would wait for ever on instances that start no more iterations.</summary>
    public virtual bool IsEndedOnlyByIterations => false;

    /// <summary>How many workers have yet to finish their first <c>SetUp</c>.</summary>
    public int SettingUp => Volatile.Read(ref _settingUp);

    public int WorkerCount
    {
        get
        {
            lock (_workers)
            {
                return _workers.Count;
            }
        }
    }

    protected LoadPlan Plan { get; } = scenario.Plan.Load;

    protected Portion Portion { get; } = portion;

    protected LoadTimeline Timeline { get; } = new(scenario.Plan.Load, unit, scenario.Agent.Plan.Warmup, scenario.Agent.Services);

    protected RunClock Clock { get; } = scenario.Agent.Clock;

    /// <summary>Null if this agent has no part in the scenario.</summary>
    public static ScenarioLoad? Create(ScenarioRun scenario) =>
        Portion.Of(scenario.Plan.Load, scenario.Agent.Options.Shard) is not { } portion ? null : scenario.Plan.Load switch
        {
            RerunPlan rerun => new RerunLoad(scenario, portion, rerun.StoppingAfter),
            RatePlan rate => new RateLoad(scenario, rate, portion),
            _ => new LoopingLoad(scenario, portion),
        };

    /// <summary>Makes the first instances, which set up and then wait for <see cref="Begin"/>.</summary>
    public void Prepare()
    {
        var first = _firstWorkers = [];
        try
        {
            AddFirstWorkers();
        }
        catch (LoadShapeException error)
        {
            StopFor(error);
        }

        _firstWorkers = null;
        EmployInTurns(first, from: 0);
    }

    /// <summary>
    /// Keeps a level from a time on the run's clock, in place of the plan's shape. Any thread may call it. Agents that are told before
    /// <paramref name="from"/> keep one exact schedule between them; one that is told late changes at once.
    /// </summary>
    public void Steer(double level, TimeSpan from)
    {
        _newLevels.Enqueue((level, from));
        Scenario.Agent.Pacer.Wake();
    }

    public void Begin() => _begun.TrySetResult();

    /// <summary>The worker's next iteration, or null if it should end its instance.</summary>
    public abstract ValueTask<IterationStart?> NextStart(Worker worker);

    /// <summary>Gives null to a worker that is waiting for a start.</summary>
    public virtual void Withdraw(Worker worker)
    {
    }

    /// <summary>Does what is due, on the pacing thread.</summary>
    /// <returns>The timestamp at which more is due.</returns>
    public long Tick(long now)
    {
        var next = HaveStartsEnded ? long.MaxValue : FollowShape(now);
        next = Math.Min(next, Tend(now));
        if (!HaveStartsEnded || IsGraceOver)
        {
            return next;
        }

        var graceEnd = StartsEndedAt + Clock.ToTicks(Scenario.Agent.Grace);
        if (now < graceEnd)
        {
            return Math.Min(next, graceEnd);
        }

        Stop();
        IsGraceOver = true;
        Cancel(IsEndedByGrace);
        return now;
    }

    /// <summary>Starts nothing more, not even what is queued.</summary>
    public virtual void Stop()
    {
        EndStarts(Clock.Now);
        EndInstances();
    }

    public void Cancel(Func<FailureStep, bool> applies) => Array.ForEach(Workers(), worker => worker.Instance?.Cancel(applies));

    public Worker[] Workers()
    {
        lock (_workers)
        {
            return [.. _workers];
        }
    }

    public int NextInstanceNumber() => Plan.FirstInstance + (int)Portion.NumberAt(Interlocked.Increment(ref _instances) - 1);

    public virtual void OnSetUpBegan(Worker worker)
    {
    }

    /// <param name="worker">Whose instance it was.</param>
    /// <param name="outcome">How it ended.</param>
    /// <param name="first">Whether it was the worker's first instance.</param>
    public virtual void OnSetUpEnded(Worker worker, Outcome outcome, bool first)
    {
        if (outcome is Outcome.Error or Outcome.Timeout)
        {
            // It counts as a failed iteration, and takes the place of one.
            var now = Clock.Now;
            Scenario.Agent.Statistics.Update(
                Scenario.Index, Scenario.Iteration, now, 0, static (totals, _) => totals.Record(Outcome.Error, null));
            SkipStart(now);
        }

        if (first && Interlocked.Decrement(ref _settingUp) == 0)
        {
            Scenario.Agent.Pacer.Wake();
        }
    }

    /// <summary>Counts the instances that are through <c>SetUp</c> and have not come to <c>TearDown</c>.</summary>
    public virtual void CountReady(int change) => Scenario.Agent.Instances.Add(change);

    /// <summary>Hears that a worker has had no instance since <paramref name="began"/>.</summary>
    public virtual void OnBackedOff(long began)
    {
    }

    /// <summary>Hears, on the pacing thread, why none of its instances will start another iteration; null if one still may.</summary>
    public virtual void OnProbed(Notice? stall)
    {
        if (stall is not null)
        {
            Scenario.Agent.Notify(stall);
        }
    }

    /// <summary>Whether a worker that has lost its instance should make another. If not, the worker ends.</summary>
    public virtual bool TakesReplacement() => WantsInstances;

    public void OnIterationEnded()
    {
        if (HaveStartsEnded)
        {
            Volatile.Write(ref _lastIterationEndedAt, Clock.Now);
        }
    }

    protected static bool IsEndedByGrace(FailureStep step) => step is FailureStep.Run or FailureStep.SetUp;

    protected abstract void AddFirstWorkers();

    /// <summary>The part of <see cref="Tick"/> that follows the shape, until starts have ended.</summary>
    protected abstract long Pace(long now);

    /// <summary>The part of <see cref="Tick"/> that looks after the workers, also once starts have ended.</summary>
    protected virtual long Tend(long now) => long.MaxValue;

    protected virtual void OnReshaped(TimeSpan from)
    {
    }

    /// <summary>Of a time on the run's clock, which may be too far off for a timestamp.</summary>
    protected long TimestampOf(TimeSpan time) => time > Quantities.LongestDuration * 1000 ? long.MaxValue : Clock.At(time);

    protected abstract void SkipStart(long now);

    /// <summary>Fires <c>Stopping</c> and starts the grace period.</summary>
    protected void EndStarts(long now)
    {
        if (Interlocked.CompareExchange(ref _startsEndedAt, now, long.MaxValue) == long.MaxValue)
        {
            Begin();
            Array.ForEach(Workers(), worker => worker.Instance?.SignalStopping());
            Scenario.Agent.Pacer.Wake();
        }
    }

    protected void EndInstances()
    {
        if (_noMoreInstances.TrySetResult())
        {
            Scenario.Agent.Pacer.Wake();
        }
    }

    protected Worker AddWorker()
    {
        var worker = new Worker(this);
        Interlocked.Increment(ref _settingUp);
        Scenario.Agent.Room.Take();
        lock (_workers)
        {
            _workers.Add(worker);
        }

        if (_firstWorkers is { } first)
        {
            first.Add(worker);
        }
        else
        {
            QueueToEmploy(worker);
        }

        return worker;
    }

    // With no execution context, so that instances inherit nothing from whoever started the run.
    private void QueueToEmploy(Worker worker) => ThreadPool.UnsafeQueueUserWorkItem(
        static both => _ = both.Load.Employ(both.Worker), (Load: this, Worker: worker), preferLocal: false);

    // The pool serves its queue in order. With a whole crowd in it, the answers to the first bots would wait until the last had been
    // made, and their connects would be timed, or time out, with that wait.
    private void EmployInTurns(List<Worker> workers, int from)
    {
        var next = Math.Min(from + WorkersPerTurn, workers.Count);
        workers[from..next].ForEach(QueueToEmploy);
        if (next < workers.Count)
        {
            ThreadPool.UnsafeQueueUserWorkItem(rest => EmployInTurns(workers, rest), next, preferLocal: false);
        }
    }

    private long FollowShape(long now)
    {
        while (_newLevels.TryDequeue(out var change))
        {
            // Only what has been paced is beyond change, so a pacing thread that wakes late still keeps the ordered time.
            var from = change.From > _pacedUntil ? change.From : _pacedUntil;
            Timeline.Keep(change.Level, from);
            OnReshaped(from);
            if (from > change.From)
            {
                var late = Figures.Seconds((from - change.From).TotalSeconds);
                Scenario.Agent.Notify(new Notice(
                    NoticeKind.Warning, $"Agent {Scenario.Agent.Options.AgentName} changed its part of {Scenario.Name} {late} late."));
            }
        }

        _pacedUntil = Clock.ElapsedAt(now);
        try
        {
            return Pace(now);
        }
        catch (LoadShapeException error)
        {
            StopFor(error);
            return now;
        }
    }

    private void StopFor(LoadShapeException error)
    {
        Scenario.Agent.Notify(new Notice(NoticeKind.Invalid, error.Message, StopsRun: true));
        Stop();
    }

    private async Task Employ(Worker worker)
    {
        try
        {
            await worker.Work();
        }
        catch (Exception error)
        {
            Scenario.Agent.Notify(
                new Notice(NoticeKind.Invalid, $"Swarm itself failed while running {Scenario.Name}: {error}", StopsRun: true));
        }

        Scenario.Agent.Room.Release();
        lock (_workers)
        {
            _workers.Remove(worker);
            if (_workers.Count > 0)
            {
                return;
            }
        }

        Scenario.Agent.Pacer.Wake();
    }
}

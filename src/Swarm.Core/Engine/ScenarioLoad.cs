using Swarm.Abstractions;
using Swarm.Core.Load;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Core.Engine;

/// <summary>
/// One scenario's workers on one agent, from their set-up to the end of their grace. A derived class decides when iterations start.
/// </summary>
internal abstract class ScenarioLoad(ScenarioRun scenario, Portion portion)
{
    private readonly HashSet<Worker> _workers = [];
    private readonly TaskCompletionSource _begun = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _noMoreInstances = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private long _startsEndedAt = long.MaxValue;
    private long _lastIterationEndedAt = long.MinValue;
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

    protected LoadProfile Profile { get; } = new(scenario.Plan.Load, scenario.Agent.Plan.Warmup);

    protected RunClock Clock { get; } = scenario.Agent.Clock;

    /// <summary>Null if this agent has no part in the scenario.</summary>
    public static ScenarioLoad? Create(ScenarioRun scenario) =>
        Portion.Of(scenario.Plan.Load, scenario.Agent.Options.Shard) is not { } portion ? null
        : scenario.Plan.Load.RerunStoppingAfter is { } stoppingAfter ? new RerunLoad(scenario, portion, stoppingAfter)
        : scenario.Plan.Load.Rate is null ? new LoopingLoad(scenario, portion)
        : new RateLoad(scenario, portion);

    /// <summary>Makes the first instances, which set up and then wait for <see cref="Begin"/>.</summary>
    public abstract void Prepare();

    public void Begin() => _begun.TrySetResult();

    /// <summary>The worker's next iteration, or null if it should end its instance.</summary>
    public abstract ValueTask<Start?> NextStart(Worker worker);

    /// <summary>Gives null to a worker that is waiting for a start.</summary>
    public virtual void Withdraw(Worker worker)
    {
    }

    /// <summary>Does what is due, on the pacing thread.</summary>
    /// <returns>The timestamp at which more is due.</returns>
    public long Tick(long now)
    {
        var next = HaveStartsEnded ? long.MaxValue : Pace(now);
        if (!HaveStartsEnded || IsGraceOver)
        {
            return next;
        }

        var graceEnd = StartsEndedAt + Clock.ToTicks(Scenario.Agent.Grace);
        if (now < graceEnd)
        {
            return graceEnd;
        }

        Stop();
        IsGraceOver = true;
        Cancel(step => step is FailureStep.Run or FailureStep.SetUp);
        return now;
    }

    /// <summary>Starts nothing more, not even from the backlog.</summary>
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

    public void OnSetUpEnded(bool first, bool failed)
    {
        if (failed)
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

    /// <summary>Hears that a worker has had no instance since <paramref name="began"/>.</summary>
    public virtual void OnBackedOff(long began)
    {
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

    /// <inheritdoc cref="Tick"/>
    protected abstract long Pace(long now);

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

    protected void EndInstances() => _noMoreInstances.TrySetResult();

    protected Worker AddWorker()
    {
        var worker = new Worker(this);
        Interlocked.Increment(ref _settingUp);
        lock (_workers)
        {
            _workers.Add(worker);
        }

        // With no execution context, so that instances inherit nothing from whoever started the run.
        ThreadPool.UnsafeQueueUserWorkItem(
            static both => _ = both.Load.Employ(both.Worker), (Load: this, Worker: worker), preferLocal: false);
        return worker;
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

using Swarm.Abstractions;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>As many instances as the shape says, each starting an iteration as soon as its last has ended.</summary>
internal sealed class LoopingLoad(ScenarioRun scenario, Portion portion) : ScenarioLoad(scenario, portion, LoadUnit.Instances)
{
    private readonly Stack<Worker> _active = new();

    // Retired workers: those within their grace, the oldest first, and those that outlasted it and may still be tearing down.
    private readonly LinkedList<(Worker Worker, long At)> _retired = new();
    private readonly Stack<Worker> _cancelled = new();
    private readonly SetUpWatch _setUps = new(scenario.Name, scenario.Agent.Clock, scenario.Plan.Load.Length);
    private readonly long? _quota = scenario.Plan.Load.Iterations is { } total ? portion.CountBelow(total) : null;
    private long _started;
    private long _spent;

    public override LoadFacts Facts => _setUps.Facts;

    public override bool IsEndedOnlyByIterations => Timeline.End is null;

    public override ValueTask<IterationStart?> NextStart(Worker worker)
    {
        var now = Clock.Now;
        if (IsOver(now))
        {
            Stop();
        }

        return new(HaveStartsEnded || !Spend(now)
            ? null
            : new IterationStart(Plan.FirstIteration + Portion.NumberAt(Interlocked.Increment(ref _started) - 1), now));
    }

    public override void OnSetUpBegan(Worker worker) => _setUps.Watch(worker);

    public override void OnSetUpEnded(Worker worker, Outcome outcome, bool first)
    {
        _setUps.OnSetUpEnded(worker, passed: outcome == Outcome.Ok);
        base.OnSetUpEnded(worker, outcome, first);
    }

    public override void CountReady(int change)
    {
        _setUps.OnReady(change);
        base.CountReady(change);
    }

    public override void OnBackedOff(long began) => Scenario.Agent.Statistics.Record(
        Scenario.Index,
        new Sample(new Operation(OperationKind.Wait, FailureAllowance.BackOffOf(Scenario.Name)), began, Clock.Now),
        isOffClock: false);

    public override void Stop()
    {
        _setUps.End();
        base.Stop();
    }

    protected override void AddFirstWorkers()
    {
        if (_quota == 0)
        {
            Stop();
            return;
        }

        Resize(Timeline.SlopeFrom(TimeSpan.Zero).From);
    }

    protected override long Pace(long now)
    {
        if (IsOver(now))
        {
            Stop();
            return now;
        }

        var slope = Timeline.SlopeFrom(Clock.ElapsedAt(now));
        Resize(slope.From);
        return Math.Min(TimestampOf(slope.End), slope.RisePerSecond == 0 ? long.MaxValue : now + Clock.ToTicks(ShortestPause));
    }

    // An instance that a ramp has retired gets the same grace as one that the end of the run stops.
    protected override long Tend(long now)
    {
        var grace = Clock.ToTicks(Scenario.Agent.Grace);
        for (; _retired.First?.Value is var (worker, at); _retired.RemoveFirst())
        {
            if (now < at + grace)
            {
                return at + grace;
            }

            if (worker.Instance is { } instance)
            {
                instance.Cancel(IsEndedByGrace);
                _cancelled.Push(worker);
            }
        }

        return long.MaxValue;
    }

    protected override void SkipStart(long now) => Spend(now);

    // Checked by each instance too, so that none starts late because the pacing thread was. A supporting scenario outlasts any stop.
    private bool IsOver(long now) =>
        (Scenario.Agent.IsStopRequested && !Scenario.Plan.IsSupporting) || Clock.ElapsedAt(now) >= Timeline.End;

    private bool Spend(long now)
    {
        if (_quota is not { } quota || Clock.IsWarmup(now))
        {
            return true;
        }

        var spent = Interlocked.Increment(ref _spent);
        if (spent == quota)
        {
            Stop();
        }

        return spent <= quota;
    }

    private void Resize(double level)
    {
        // Rounded up, so that a ramp has reached its target before it ends. More instances than iterations would have nothing to do.
        var wanted = Math.Min(Portion.CountBelow((long)Math.Ceiling(level - 1e-9)), _quota ?? long.MaxValue);
        if (wanted != _active.Count)
        {
            _setUps.OnAsked(wanted);
        }

        while (_active.Count < wanted)
        {
            _active.Push(Recall() ?? AddWorker());
        }

        while (_active.Count > wanted)
        {
            var worker = _active.Pop();
            worker.Retire();
            _setUps.GiveUp(worker);
            _retired.AddLast((worker, Clock.Now));
        }
    }

    // A retired instance is still on the server. So its worker takes the new place, and makes a new instance once the old has ended.
    private Worker? Recall()
    {
        while (TakeNewestRetired() is { } worker)
        {
            if (worker.TryRecall())
            {
                _setUps.Watch(worker);
                return worker;
            }
        }

        return null;
    }

    private Worker? TakeNewestRetired()
    {
        if (_retired.Last?.Value.Worker is not { } worker)
        {
            return _cancelled.TryPop(out var cancelled) ? cancelled : null;
        }

        _retired.RemoveLast();
        return worker;
    }
}

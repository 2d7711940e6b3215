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
    private readonly SharedStall _stall = new(scenario);

    // In a cluster it takes the place of the quota, which then only bounds the instances.
    private SharedIterations? _shared;
    private long _started;
    private long _spent;
    private long _level;

    public override LoadFacts Facts => _setUps.Facts;

    public override bool IsEndedOnlyByIterations => Timeline.End is null;

    private bool HasWarmup => Timeline.Warmup > TimeSpan.Zero;

    public override ValueTask<IterationStart?> NextStart(Worker worker)
    {
        var now = Clock.Now;
        if (IsOver(now))
        {
            Stop();
        }

        return HaveStartsEnded ? default
            : SharedAt(now) is { } shared ? Draw(shared, worker)
            : new(Spend(now) ? new IterationStart(Plan.FirstIteration + NextInTurn(), now) : null);
    }

    public override void OnProbed(Notice? stall)
    {
        if (_shared is null || (stall is not null && _shared.HoldsAny))
        {
            base.OnProbed(stall);
            return;
        }

        _ = _stall.Note(stall is null ? 0 : _active.Count, new Portion(Plan.Share, Shard.Whole).CountBelow(_level), stall);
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

        // Last, or a worker that it turns away would take itself for broken, and back off.
        _shared?.Close();
    }

    protected override void AddFirstWorkers()
    {
        if (_quota == 0)
        {
            Stop();
            return;
        }

        var level = Timeline.SlopeFrom(TimeSpan.Zero).From;
        if (_quota is not null && Scenario.Agent.HasPeers)
        {
            _shared = new SharedIterations(this, Portion, dealt: HasWarmup ? 0 : InstancesAt(level));
        }

        Resize(level);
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
        var next = Math.Min(TimestampOf(slope.End), _shared?.Look(now) ?? long.MaxValue);
        return Math.Min(next, slope.RisePerSecond == 0 ? long.MaxValue : now + Clock.ToTicks(ShortestPause));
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

    protected override void SkipStart(long now)
    {
        if (SharedAt(now) is { } shared)
        {
            _ = shared.Take(worker: null).AsTask();
        }
        else
        {
            Spend(now);
        }
    }

    private SharedIterations? SharedAt(long now) => _shared is null || Clock.IsWarmup(now) ? null : _shared;

    private long NextInTurn() => Portion.NumberAt(Interlocked.Increment(ref _started) - 1);

    // A warm-up has used up the first numbers, and nobody knows how many on all agents together.
    private async ValueTask<IterationStart?> Draw(SharedIterations shared, Worker worker) => await shared.Take(worker) is { } number
        ? new IterationStart(Plan.FirstIteration + (HasWarmup ? NextInTurn() : number), Clock.Now)
        : null;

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

    // Rounded up, so that a ramp has reached its target before it ends. More instances than iterations would have nothing to do.
    private long InstancesAt(double level) => Math.Min((long)Math.Ceiling(level - 1e-9), Plan.Iterations ?? long.MaxValue);

    private void Resize(double level)
    {
        var wanted = Portion.CountBelow(_level = InstancesAt(level));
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

using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Engine;

/// <summary>A number of instances, perhaps ramped, each starting an iteration as soon as its last has ended.</summary>
internal sealed class LoopingLoad(ScenarioRun scenario, Portion portion) : ScenarioLoad(scenario, portion)
{
    private static readonly TimeSpan RampStep = TimeSpan.FromMilliseconds(10);

    private readonly Stack<Worker> _active = new();
    private readonly long? _budget = scenario.Plan.Load.Iterations is { } total ? portion.CountBelow(total) : null;
    private long _started;
    private long _spent;

    public override void Prepare()
    {
        if (_budget == 0)
        {
            Stop();
            return;
        }

        Resize(TimeSpan.Zero);
    }

    public override ValueTask<Start?> NextStart(Worker worker)
    {
        var now = Clock.Now;
        if (IsOver(now))
        {
            Stop();
        }

        return new(worker.IsRetired || HaveStartsEnded || !Spend(now)
            ? null
            : new Start(Plan.FirstIteration + Portion.NumberAt(Interlocked.Increment(ref _started) - 1), now));
    }

    public override void OnBackedOff(long began) => Scenario.Agent.Statistics.Record(
        Scenario.Index,
        new Sample(new Operation(OperationKind.Wait, FailureAllowance.BackOffOf(Scenario.Name)), began, Clock.Now),
        isOffClock: false);

    protected override long Pace(long now)
    {
        if (IsOver(now))
        {
            Stop();
            return now;
        }

        var end = Profile.End is { } duration ? Clock.At(duration) : long.MaxValue;
        if (Plan.Stages.Count == 0)
        {
            return end;
        }

        Resize(Clock.ElapsedAt(now));
        return Math.Min(end, now + Clock.ToTicks(RampStep));
    }

    protected override void SkipStart(long now) => Spend(now);

    // Checked by each instance too, so that none starts late because the pacing thread was. A supporting scenario outlasts any stop.
    private bool IsOver(long now) => (Scenario.Agent.IsStopRequested && !Scenario.Plan.IsSupporting) || Clock.ElapsedAt(now) >= Profile.End;

    private bool Spend(long now)
    {
        if (_budget is not { } budget || Clock.IsWarmup(now))
        {
            return true;
        }

        var spent = Interlocked.Increment(ref _spent);
        if (spent == budget)
        {
            Stop();
        }

        return spent <= budget;
    }

    private void Resize(TimeSpan elapsed)
    {
        // Rounded up, so that a ramp has reached its target before it ends. More instances than iterations would have nothing to do.
        var wanted = Math.Min(Portion.CountBelow((long)Math.Ceiling(Profile.LevelAt(elapsed) - 1e-9)), _budget ?? long.MaxValue);
        while (_active.Count < wanted)
        {
            _active.Push(AddWorker());
        }

        while (_active.Count > wanted)
        {
            _active.Pop().Retire();
        }
    }
}

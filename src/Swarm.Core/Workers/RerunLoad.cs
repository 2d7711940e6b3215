using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// One iteration for each instance, paired by their numbers, so that an iteration meets the <c>SetUp</c> that it had before.
/// </summary>
internal sealed class RerunLoad(ScenarioRun scenario, Portion portion, TimeSpan stoppingAfter)
    : ScenarioLoad(scenario, portion, LoadUnit.Instances)
{
    public override ValueTask<IterationStart?> NextStart(Worker worker)
    {
        // Every instance has been set up by now, and none that ends is replaced.
        EndInstances();
        var instance = worker.Instance!.Context;
        return new(instance.Iteration >= 0 || Scenario.Agent.IsStopRequested
            ? null
            : new IterationStart(Plan.FirstIteration + instance.Instance - Plan.FirstInstance, Clock.Now));
    }

    protected override void AddFirstWorkers()
    {
        for (var made = 0; made < Portion.CountBelow(Plan.PlannedInstances); made++)
        {
            AddWorker();
        }
    }

    protected override long Pace(long now)
    {
        var end = Clock.At(stoppingAfter);
        if (now >= end || WorkerCount == 0)
        {
            Stop();
        }

        return end;
    }

    protected override void SkipStart(long now) => Stop();
}

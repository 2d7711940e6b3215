namespace Swarm.Results;

/// <summary>Runs iterations of an earlier run again: one on each instance, the first instance the first.</summary>
internal sealed record RerunPlan : LoadPlan
{
    public RerunPlan(int instances, TimeSpan stoppingAfter)
        : base(new StagedShape(instances, [])) => (Iterations, StoppingAfter) = (instances, stoppingAfter);

    /// <summary>When <c>Stopping</c> fires.</summary>
    public TimeSpan StoppingAfter { get; }

    public override int PlannedInstances => (int)Shape.Peak;
}

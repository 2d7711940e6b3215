namespace Swarm.Results;

/// <summary>Instances that each start an iteration as soon as their last has ended. The shape's level is how many there are.</summary>
internal sealed record LoopingPlan : LoadPlan
{
    public LoopingPlan(ShapePlan shape)
        : base(shape)
    {
    }

    public LoopingPlan(int instances = 1)
        : base(new StagedShape(instances, []))
    {
    }

    public override int PlannedInstances => (int)Math.Ceiling(Shape.Peak);
}

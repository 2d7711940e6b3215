namespace Swarm.Results;

/// <summary>Iterations that start on a schedule, on instances made as they are needed. The shape's level is starts per second.</summary>
internal sealed record RatePlan : LoadPlan
{
    // Supporting scenarios must be sized before anyone knows how many instances the rate will take.
    private const int InstancesPlannedWithNoCap = 1000;

    public RatePlan(ShapePlan shape)
        : base(shape)
    {
    }

    public RatePlan(double perSecond)
        : base(new StagedShape(perSecond, []))
    {
    }

    /// <summary>Whether the gaps between starts are random rather than even.</summary>
    public bool Poisson { get; init; }

    /// <summary>The most instances that may be alive. With none, each agent makes as many as it has room for.</summary>
    public int? MaxInstances { get; init; }

    public override bool HasDueTimes => true;

    public override int PlannedInstances => MaxInstances ?? InstancesPlannedWithNoCap;

    internal override int StandingInstances => 0;

    internal override bool IsMoreThanATest => true;

    internal override bool WaitsForInstances => false;

    internal override (bool IsInvalid, string Effect) EffectOfOverload => (true, "the times include its own delay");

    internal override bool GrowsWithSpeed(bool inTotal) => false;

    internal override double? QueueGrowthOf(TimeTrend? iterations) => iterations?.Growth() ?? 0;

    // Earlier releases stored this cap for a run that was given none, and such a baseline is of the same command.
    internal override LoadPlan Comparable() => MaxInstances == InstancesPlannedWithNoCap ? this with { MaxInstances = null } : this;

    private protected override string DescribeLevels() => Shape.Describe(Figures.Rate)
        + (Poisson ? " at random" : "")
        + (MaxInstances is { } most ? $" (up to {Figures.Count(most, "instance")})" : "");
}

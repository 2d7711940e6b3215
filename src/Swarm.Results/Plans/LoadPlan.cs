using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// When one scenario's iterations start, over all agents. Starts end at the first limit reached; warm-up comes on top of them.
/// </summary>
[JsonConverter(typeof(LoadPlanConverter))]
public abstract record LoadPlan
{
    private protected LoadPlan(ShapePlan shape) => Shape = shape;

    /// <summary>How many iterations start in all; null if no count ends them.</summary>
    public long? Iterations { get; internal init; }

    /// <summary>How long iterations are started for, after the warm-up; null if no time ends them.</summary>
    public TimeSpan? Length => Duration ?? Shape.Length;

    /// <summary>
    /// In a mix by weight, every scenario has the same plan and takes its own share of the instances, starts and iterations.
    /// </summary>
    public MixShare? Share { get; internal init; }

    /// <summary>
    /// Whether iterations are timed from when they were due, however slow the backend is. If not, the load slows down with it.
    /// </summary>
    public virtual bool HasDueTimes => false;

    /// <summary>How many instances the plan is sized for, before any share or shard is taken.</summary>
    public abstract int PlannedInstances { get; }

    /// <summary>How many of <see cref="PlannedInstances"/> are made whether or not an iteration needs them.</summary>
    internal virtual int StandingInstances => PlannedInstances;

    /// <summary>Whether it is load, rather than one instance that goes through a number of iterations.</summary>
    internal virtual bool IsMoreThanATest => Length is not null || PlannedInstances > 1;

    /// <summary>Whether the load that an instance would have made is lost while the backend holds it.</summary>
    internal virtual bool WaitsForInstances => true;

    /// <summary>What it means for the run if Swarm is overloaded.</summary>
    internal virtual (bool IsInvalid, string Effect) EffectOfOverload => (false, "it may have limited the throughput");

    internal ShapePlan Shape { get; }

    /// <summary>The duration as it was given, which takes the place of the shape's own length.</summary>
    internal TimeSpan? Duration { get; init; }

    /// <summary>Added to every iteration's number, so that one iteration of an earlier run can be run again.</summary>
    internal long FirstIteration { get; init; }

    /// <summary>Added to every instance's number, which seeds its <c>SetUp</c>.</summary>
    internal int FirstInstance { get; init; }

    /// <summary>The plan in words, such as <c>200/s at random for 30s</c>.</summary>
    public string Describe()
    {
        string?[] parts =
        [
            Share is { } share ? $"{Figures.Percent((double)share.Weights[share.Index] / share.Weights.Sum())} of" : null,
            DescribeLevels(),
            Duration is { } duration ? $"for {Figures.Duration(duration)}" : null,
            Iterations is { } iterations ? $"{(Duration is null ? "for" : "or")} {Figures.Count(iterations, "iteration")}" : null,
        ];
        return string.Join(' ', parts.OfType<string>());
    }

    /// <summary>Whether a quicker Swarm would have made more: in all if <paramref name="inTotal"/>, and else in a second.</summary>
    internal virtual bool GrowsWithSpeed(bool inTotal) => !inTotal || Iterations is null;

    /// <summary>How much longer iterations queued for each second of the run; null for a load in which none can queue.</summary>
    internal virtual double? QueueGrowthOf(TimeTrend? iterations) => null;

    /// <summary>This plan without what makes no difference when two runs are compared.</summary>
    internal virtual LoadPlan Comparable() => this;

    private protected virtual string DescribeLevels() => Shape.Describe(level => Figures.Count((long)Math.Ceiling(level), "instance"));
}

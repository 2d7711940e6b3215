namespace Swarm.Results;

/// <summary>What a plan keeps of its load's shape: enough to size the run and to describe it, with none of the user's code.</summary>
internal abstract record ShapePlan
{
    /// <summary>The most instances, and the most starts a second, that a shape may ask for.</summary>
    public const int HighestLevel = 10_000_000;

    public abstract double Peak { get; }

    /// <summary>The level that a warm-up holds: the first one, unless that is 0, which would warm nothing.</summary>
    public abstract double WarmupLevel { get; }

    /// <summary>Null for a shape with no end of its own.</summary>
    public abstract TimeSpan? Length { get; }

    public abstract string Describe(Func<double, string> describeLevel);
}

/// <summary>A level, and the straight ramps that follow it, if any. The last level is held.</summary>
internal sealed record StagedShape(double From, IReadOnlyList<Stage> Stages) : ShapePlan
{
    public override double Peak => Levels.Max();

    public override double WarmupLevel => Levels.FirstOrDefault(level => level > 0);

    public override TimeSpan? Length => Stages.Count > 0 ? TimeSpan.FromTicks(Stages.Sum(stage => stage.Duration.Ticks)) : null;

    private IEnumerable<double> Levels => Stages.Select(stage => stage.Target).Prepend(From);

    public override string Describe(Func<double, string> describeLevel) => describeLevel(From)
        + (Stages.Count > 0 ? " to " : "")
        + string.Join(", ", Stages.Select(stage => $"{describeLevel(stage.Target)} over {Figures.Duration(stage.Duration)}"));
}

/// <summary>A straight ramp to <paramref name="Target"/> instances or starts per second. One of no length is a jump.</summary>
internal sealed record Stage(TimeSpan Duration, double Target);

/// <summary>A shape in the user's code, by the name that it was added under, and what the planner found by looking it over.</summary>
internal sealed record NamedShape(string Name, double Peak, double WarmupLevel, TimeSpan? Length) : ShapePlan
{
    public override double Peak { get; } = Peak;

    public override double WarmupLevel { get; } = WarmupLevel;

    public override TimeSpan? Length { get; } = Length;

    public override string Describe(Func<double, string> describeLevel) =>
        $"the shape {Name}, peaking at {describeLevel(Peak)}{(Length is { } length ? $" over {Figures.Duration(length)}" : "")}";
}

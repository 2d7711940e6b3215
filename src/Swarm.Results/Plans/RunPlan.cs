namespace Swarm.Results;

/// <summary>All that a run is asked to do. It is validated before the engine gets it, and is the same on every agent.</summary>
public sealed record RunPlan
{
    internal static readonly TimeSpan DefaultGrace = TimeSpan.FromSeconds(30);

    private static readonly Lazy<IReadOnlyList<Threshold>> NoLimits = new([]);

    // Lazy, since a stored plan that is only shown may have a threshold that this release cannot parse.
    private readonly Lazy<IReadOnlyList<Threshold>> _limits = NoLimits;

    /// <summary>What every random choice of the run follows from.</summary>
    public required long Seed { get; init; }

    /// <summary>Those that were named, and then those that support them.</summary>
    public required IReadOnlyList<ScenarioPlan> Scenarios { get; init; }

    /// <summary>A time before the load proper that is reported apart.</summary>
    public TimeSpan Warmup { get; init; }

    /// <summary>How long iterations may go on once their instances have been told to stop.</summary>
    public TimeSpan Grace { get; init; } = DefaultGrace;

    /// <summary>Each is one that the threshold parser accepts.</summary>
    public IReadOnlyList<string> Thresholds
    {
        get;
        init => (field, _limits) = (value, new(() => [.. value.Select(ThresholdParser.Parse)]));
    } = [];

    /// <summary>Stops the run as soon as any threshold is broken.</summary>
    public bool AbortOnBreach { get; init; }

    /// <summary>Stops and fails the run when this many iterations, or this many calls, have failed.</summary>
    public long? MaxErrors { get; init; }

    /// <summary>How the run was steered, in order. Only the plan of a result has any.</summary>
    public IReadOnlyList<PlanChange> Changes { get; init; } = [];

    /// <summary><see cref="Thresholds"/>, parsed. Setting either sets both.</summary>
    internal IReadOnlyList<Threshold> Limits
    {
        get => _limits.Value;
        init => (Thresholds, _limits) = ([.. value.Select(threshold => threshold.Expression)], new(value));
    }

    /// <summary>Whether it only tries a few iterations, which is no load however many instances they take.</summary>
    internal bool IsTrial { get; init; }

    /// <summary>Whether it looks for failures alone, and so promises no amount of load.</summary>
    internal bool SeeksFailures { get; init; }

    /// <summary>The scenarios that were named, without those that support them.</summary>
    internal IEnumerable<ScenarioPlan> Named => Scenarios.Where(scenario => !scenario.IsSupporting);

    internal bool IsSupporting(string scenario) => Scenarios.Any(plan => plan.IsSupporting && plan.Name == scenario);
}

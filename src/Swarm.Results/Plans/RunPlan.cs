namespace Swarm.Results;

/// <summary>All that a run is asked to do. It is validated before the engine gets it, and is the same on every agent.</summary>
public sealed record RunPlan
{
    /// <summary>The grace of a run that names none.</summary>
    public static readonly TimeSpan DefaultGrace = TimeSpan.FromSeconds(30);

    /// <summary>What every random choice follows from.</summary>
    public required long Seed { get; init; }

    /// <summary>One, or those of a mix, with any that support them.</summary>
    public required IReadOnlyList<ScenarioPlan> Scenarios { get; init; }

    /// <summary>Load that comes first, and is kept out of the figures.</summary>
    public TimeSpan Warmup { get; init; }

    /// <summary>How long running iterations get once starts have ended.</summary>
    public TimeSpan Grace { get; init; } = DefaultGrace;

    /// <summary>Each is one that the threshold parser accepts.</summary>
    public IReadOnlyList<string> Thresholds { get; init; } = [];

    /// <summary>Stops the run as soon as any threshold is broken.</summary>
    public bool AbortOnBreach { get; init; }

    /// <summary>Stops and fails the run when this many iterations, or this many calls, have failed.</summary>
    public long? MaxErrors { get; init; }
}

namespace Swarm.Results;

/// <summary>All that a run is asked to do. It is validated before the engine gets it, and is the same on every agent.</summary>
public sealed record RunPlan
{
    public static readonly TimeSpan DefaultGrace = TimeSpan.FromSeconds(30);

    public required long Seed { get; init; }

    public required IReadOnlyList<ScenarioPlan> Scenarios { get; init; }

    public TimeSpan Warmup { get; init; }

    public TimeSpan Grace { get; init; } = DefaultGrace;

    /// <summary>Each is one that the threshold parser accepts.</summary>
    public IReadOnlyList<string> Thresholds { get; init; } = [];

    /// <summary>Stops the run as soon as any threshold is broken.</summary>
    public bool AbortOnBreach { get; init; }

    /// <summary>Stops and fails the run when this many iterations, or this many calls, have failed.</summary>
    public long? MaxErrors { get; init; }
}

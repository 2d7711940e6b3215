using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>One run of a search.</summary>
/// <param name="Level">Starts per second, or instances.</param>
/// <param name="Verdict"><c>passed</c> if it held, <c>failed</c> if the backend broke, and <c>invalid</c> if it cannot tell.</param>
/// <param name="Reasons">Why it did not hold.</param>
/// <param name="PerSecond">Iterations that passed, per second.</param>
/// <param name="P99Ms">Of the slowest scenario's iterations.</param>
/// <param name="Cpu">The busiest agent's, from 0 to 1.</param>
/// <param name="Folder">Inside the search's folder; null if the step was refused.</param>
internal sealed record CapacityStep(
    double Level, Verdict Verdict, IReadOnlyList<string> Reasons, double? PerSecond = null, double? P99Ms = null, double? Cpu = null,
    string? Folder = null)
{
    /// <summary>What kept it from holding; null if it held.</summary>
    public CapacityLimit? LimitedBy { get; init; } =
        Verdict switch { Verdict.Failed => CapacityLimit.Backend, Verdict.Invalid => CapacityLimit.Swarm, _ => null };
}

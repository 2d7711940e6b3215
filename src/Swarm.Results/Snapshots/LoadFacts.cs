namespace Swarm.Results;

/// <summary>How one scenario's load has fared on one agent since the run began, as far as its operations do not show it.</summary>
internal sealed record LoadFacts(string Scenario)
{
    /// <summary>The most looping instances that were asked for at once.</summary>
    public long PeakAsked { get; init; }

    /// <summary>The most that were through <c>SetUp</c> at once.</summary>
    public long PeakReached { get; init; }

    /// <summary>Looping instances that had been in <c>SetUp</c> for longer than is ordinary when the plan stopped wanting them.</summary>
    public long Missed { get; init; }

    /// <summary>The looping instances that were asked for, summed over time.</summary>
    public double AskedSeconds { get; init; }

    /// <summary>How much of <see cref="AskedSeconds"/> went on <c>SetUp</c>s beyond the ordinary.</summary>
    public double OverdueSeconds { get; init; }

    /// <summary>The limit that kept a due start from getting an instance, if one did.</summary>
    public InstanceLimit? LimitReached { get; init; }

    /// <summary>The longest that a start has been queued since that limit was reached.</summary>
    public double LongestQueuedMs { get; init; }

    public InstanceHolders HeldBy { get; init; }
}

/// <summary>What instances were busy with while load went unmade. They are weights, which count only side by side.</summary>
/// <param name="Backend">Waiting for anything outside the scenario.</param>
/// <param name="Pauses">In the scenario's own <c>Think</c> or <c>UntilStopping</c>.</param>
/// <param name="Swarm">Waiting for a thread.</param>
internal readonly record struct InstanceHolders(double Backend, double Pauses, double Swarm)
{
    public InstanceHolders Add(InstanceHolders other) => new(Backend + other.Backend, Pauses + other.Pauses, Swarm + other.Swarm);
}

/// <summary>How many instances an agent may make for a rate, and why no more.</summary>
internal sealed record InstanceLimit(int Count, InstanceLimitSource Source);

internal enum InstanceLimitSource
{
    /// <summary>The agent's part of <c>--instances</c>.</summary>
    Plan,
    Descriptors,
    Memory,
}

using Swarm.Results;

namespace Swarm.Reports.Html;

/// <summary>What the page says of a run beside its result. Secrets are hidden in all of it.</summary>
internal sealed record RunFacts
{
    public IReadOnlyList<string> Targets { get; init; } = [];

    /// <summary>The flags that gave bots a bad network, such as <c>--latency 200ms</c>.</summary>
    public IReadOnlyList<string> Faults { get; init; } = [];

    /// <summary>The other settings that were given and bear on the figures.</summary>
    public IReadOnlyList<PlanFact> Settings { get; init; } = [];

    /// <summary>On the live page: the command that writes the report of a run that was killed.</summary>
    public string? ReportCommand { get; init; }

    /// <summary>On the live page: whether the run takes changes.</summary>
    public bool IsSteerable { get; init; }
}

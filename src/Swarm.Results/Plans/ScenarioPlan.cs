namespace Swarm.Results;

/// <summary>One scenario of a run. A name appears once in a run.</summary>
/// <param name="Name">The name of its class.</param>
/// <param name="Load">When its iterations start.</param>
public sealed record ScenarioPlan(string Name, LoadPlan Load)
{
    /// <summary>Ready before the others start, and stopped after they have drained. Its load has no end of its own.</summary>
    public bool IsSupporting { get; init; }

    /// <summary>The options that were set, as text.</summary>
    public IReadOnlyDictionary<string, string> Options { get; init; } = new Dictionary<string, string>();
}

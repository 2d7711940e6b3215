namespace Swarm.Agent.Verbs.Capacity;

/// <summary>What kept a search from going higher.</summary>
internal enum CapacityLimit
{
    /// <summary>The search was interrupted.</summary>
    Unknown,
    Backend,
    Swarm,

    /// <summary>The highest level asked for held.</summary>
    Range,

    /// <summary>The scenario or its thresholds: it stopped the run, failed by itself, or gave nothing to judge.</summary>
    Scenario,
}

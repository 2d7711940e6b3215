using Swarm.Abstractions;

namespace Swarm.Core.Instances;

/// <summary>Registered as a service for a run of a few iterations that stand for an earlier run.</summary>
internal sealed record Rerun
{
    /// <summary>The longest iteration that passed earlier. Without it, a lone iteration could never be found stuck.</summary>
    public TimeSpan? LongestPassed { get; init; }

    /// <summary>Hears the story of each iteration that passes, from any thread.</summary>
    public Action<Story>? Passed { get; init; }
}

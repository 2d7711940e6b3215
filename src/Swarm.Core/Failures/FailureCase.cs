using Swarm.Bots.Stories;

namespace Swarm.Core.Failures;

/// <summary>One failure of a group: what led to it, and what it takes to run it again.</summary>
internal sealed record FailureCase
{
    /// <summary>How many cases of one cause are kept.</summary>
    public const int PerGroup = 3;

    /// <summary>-1 in a run hook.</summary>
    public required int Instance { get; init; }

    /// <summary>Null outside <c>Run</c>.</summary>
    public long? Iteration { get; init; }

    public required Story Story { get; init; }
}

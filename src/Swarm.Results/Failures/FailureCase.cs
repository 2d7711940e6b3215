using System.Text.Json.Serialization;
using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>One failure of a group: what led to it, and what it takes to run it again.</summary>
public sealed record FailureCase
{
    /// <summary>How many cases of one cause are kept.</summary>
    internal const int PerGroup = 3;

    /// <summary>-1 in a run hook.</summary>
    public required int Instance { get; init; }

    /// <summary>Null outside <c>Run</c>.</summary>
    public long? Iteration { get; init; }

    /// <summary>The instance's last steps.</summary>
    public required Story Story { get; init; }

    /// <summary>Null if the instance never used the blackboard.</summary>
    [JsonInclude]
    internal BlackboardDraws? Draws { get; init; }

    /// <summary>Null unless the iteration played moves.</summary>
    [JsonInclude]
    internal MoveScript? Moves { get; init; }

    /// <summary>Whether it was found by varying an order of events, so that it may take several tries to come back.</summary>
    [JsonInclude]
    internal bool IsRace { get; init; }

    /// <summary>For an iteration that was cut off: the longest that passed, which it was judged against.</summary>
    [JsonInclude]
    internal TimeSpan? LongestPassed { get; init; }

    /// <summary>How long the step had run.</summary>
    public TimeSpan FailedAfter { get; init; }

    /// <summary>How long the step had run when <c>Stopping</c> fired; null if it had not.</summary>
    public TimeSpan? StoppingAfter { get; init; }
}

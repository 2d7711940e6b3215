using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// When one scenario's iterations start, over all agents. Starts end at the first limit reached; warm-up comes on top of them.
/// </summary>
public sealed record LoadPlan
{
    /// <summary>The most instances at a rate, unless the plan says otherwise.</summary>
    public const int DefaultInstancesAtRate = 1000;

    /// <summary>At a rate, the most that may be alive. Otherwise how many loop, or with stages how many at first (often 0).</summary>
    public int Instances { get; init; } = 1;

    /// <summary>Starts per second, or with stages the rate at first (often 0). Null for looping instances.</summary>
    public double? Rate { get; init; }

    /// <summary>Whether starts come at random.</summary>
    public bool Poisson { get; init; }

    /// <summary>Straight ramps of the rate if there is one, or else of the instances.</summary>
    public IReadOnlyList<Stage> Stages { get; init; } = [];

    /// <summary>How many start in all.</summary>
    public long? Iterations { get; init; }

    /// <summary>With stages, null means their total; a longer duration holds the last stage's target.</summary>
    public TimeSpan? Duration { get; init; }

    /// <summary>
    /// In a mix by weight, every scenario has the same plan and takes its own share of the instances, starts and iterations.
    /// </summary>
    public MixShare? Share { get; init; }

    /// <summary>Added to every iteration's number, so that one iteration of an earlier run can be run again.</summary>
    public long FirstIteration { get; init; }

    /// <summary>Added to every instance's number, which seeds its <c>SetUp</c>.</summary>
    public int FirstInstance { get; init; }

    /// <summary>
    /// Set for a rerun, in which each instance runs one iteration, the first instance the first: when <c>Stopping</c> fires.
    /// </summary>
    public TimeSpan? RerunStoppingAfter { get; init; }

    /// <summary>The most instances that can be alive at once, before any share or shard is taken.</summary>
    [JsonIgnore]
    public int PeakInstances => Rate is null ? Stages.Select(stage => (int)stage.Target).Append(Instances).Max() : Instances;
}

/// <summary>A straight ramp to <paramref name="Target"/> instances or starts per second. One of no length is a jump.</summary>
public sealed record Stage(TimeSpan Duration, double Target);

/// <summary>The weights of a mix, each at least 1 and at most 10,000 in total, and which of them is this scenario's.</summary>
public sealed record MixShare(IReadOnlyList<int> Weights, int Index);

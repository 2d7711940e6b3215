using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// The content of <c>result.json</c>; while a run goes on, the figures so far. Warm-up is only in <see cref="Warmup"/> and the series.
/// </summary>
public sealed record RunResult
{
    /// <summary>The version that this Swarm writes and reads.</summary>
    internal const int CurrentFormatVersion = 1;

    /// <summary>Within one version, fields may be added but keep their meaning.</summary>
    public int FormatVersion { get; init; } = CurrentFormatVersion;

    /// <summary>What every random choice followed from.</summary>
    public required long Seed { get; init; }

    /// <summary>What <c>--label</c> named the run, if it did.</summary>
    public string? Label { get; init; }

    /// <summary>Until <see cref="IsComplete"/>, only what the figures so far would give.</summary>
    public required Verdict Verdict { get; init; }

    /// <summary>Why the verdict is not <c>passed</c>, the weightiest first.</summary>
    public required IReadOnlyList<string> Reasons { get; init; }

    /// <summary>What a reader should know, though it does not change the verdict.</summary>
    public IReadOnlyList<string> Warnings { get; init; } = [];

    /// <summary>Of all scenarios but supporting ones.</summary>
    public required IterationCounts Iterations { get; init; }

    /// <summary>Of all scenarios together.</summary>
    public required IReadOnlyList<OperationResult> Operations { get; init; }

    /// <summary>In the order of the plan.</summary>
    public IReadOnlyList<ThresholdResult> Thresholds { get; init; } = [];

    /// <summary>The most frequent first.</summary>
    public IReadOnlyList<FailureGroup> Failures { get; init; } = [];

    /// <summary>Each <c>Always</c>, <c>Eventually</c> and <c>Sometimes</c>, over the whole run.</summary>
    public IReadOnlyList<PropertyResult> Properties { get; init; } = [];

    /// <summary>Each move of <c>Explore</c>, over the whole run.</summary>
    public IReadOnlyList<MoveResult> Moves { get; init; } = [];

    /// <summary>Each scenario apart; empty when the run has only one.</summary>
    public IReadOnlyList<PartResult> Scenarios { get; init; } = [];

    /// <summary>Null for a run without one.</summary>
    public PartResult? Warmup { get; init; }

    /// <summary>Swarm's own, the scenarios' and the watched backend's, by name.</summary>
    public IReadOnlyList<GaugeResult> Gauges { get; init; } = [];

    /// <summary>For each scenario that was given a number of iterations, and each <c>BackendBacklog</c>.</summary>
    public IReadOnlyList<BacklogResult> Backlogs { get; init; } = [];

    /// <summary>One for each agent.</summary>
    public IReadOnlyList<AgentHealth> Health { get; init; } = [];

    /// <summary>When the run's clock started; null if it never did.</summary>
    public DateTimeOffset? StartedAt { get; init; }

    /// <summary>The run's clock, warm-up and clean-up included.</summary>
    public double ElapsedSeconds { get; init; }

    /// <summary>When the last agent stopped starting iterations; null while one has not. After it, the load only drains.</summary>
    public double? StartsEndedSeconds { get; init; }

    /// <summary>From the end of the warm-up until the last iteration ended.</summary>
    public double MeasuredSeconds { get; init; }

    /// <summary>
    /// The seconds by which iterations at a set rate got slower for each second of the run, net of noise. Above 0, a queue kept growing:
    /// at 0.25, the backend served only four in five starts as they came.
    /// </summary>
    public double QueueGrowth { get; init; }

    /// <summary>False while the run goes on, and in a result that was rebuilt from a run that was cut short.</summary>
    public bool IsComplete { get; init; }

    /// <summary>With secret options hidden.</summary>
    public required RunPlan Plan { get; init; }

    /// <summary>At most 360 points: they get wider as the run gets longer.</summary>
    public IReadOnlyList<SeriesPoint> Series { get; init; } = [];

    /// <summary>How many looping instances have been asked for at most, and how many of them were through <c>SetUp</c>.</summary>
    internal (long Ready, long Asked) SetUps { get; init; }
}

/// <summary>How iterations ended. Those still under way are in none of the counts.</summary>
public sealed record IterationCounts(long Started, long Passed, long Failed, long Cancelled, long Dropped)
{
    internal static IterationCounts Of(OperationTotals iterations) =>
        new(iterations.Count, iterations.Successes(), iterations.Errors, iterations.Cancelled, iterations.Dropped);
}

/// <summary>One scenario of a mix, or the warm-up.</summary>
public sealed record PartResult(string Name, IterationCounts Iterations, IReadOnlyList<OperationResult> Operations);

/// <summary>
/// A gauge. Its minimum and mean cover the seconds under load; its maximum, the whole run; its last level is the latest known.
/// </summary>
public sealed record GaugeResult(string Name, double? Min, double? Mean, double Max, double Last)
{
    /// <summary>The name of the watched endpoint that it is from, with which its own name begins. Null for any other gauge.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public string? Source { get; init; }

    /// <summary>Of a watched gauge: as in <see cref="MovedSeries.Unit"/>.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public string? Unit { get; init; }

    /// <summary>Whether it is of a local backend that nobody asked to watch, which the console keeps quiet about.</summary>
    internal bool IsUnasked { get; init; }

    internal static GaugeResult Of(string name, GaugeTotals gauge) => new(name, gauge.Min, gauge.Mean, gauge.Max ?? 0, gauge.Last ?? 0)
    {
        Source = gauge.Watched?.Source,
        Unit = gauge.Watched?.Unit,
        IsUnasked = gauge.Watched is { IsUnasked: true },
    };
}

/// <summary>How far a fixed number of iterations has got.</summary>
/// <param name="Scenario">Whose iterations.</param>
/// <param name="Total">How many were asked for.</param>
/// <param name="Finished">Passed or failed.</param>
/// <param name="Running">Under way now.</param>
/// <param name="Waiting">Not started.</param>
/// <param name="Stuck">Started, and cancelled because they had not ended when the run did.</param>
/// <param name="PerMinute">The pace at which they finished.</param>
/// <param name="SecondsToDrain">How long the rest would take at that pace; null if none has finished.</param>
public sealed record BacklogResult(
    string Scenario, long Total, long Finished, long Running, long Waiting, long Stuck, double PerMinute, double? SecondsToDrain);

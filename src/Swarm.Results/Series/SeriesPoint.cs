using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>What ended, on all agents, in one stretch of the run's clock.</summary>
/// <param name="Second">Where the stretch begins.</param>
/// <param name="Seconds">Its length.</param>
/// <param name="Gauges">The highest end-of-second level of Swarm's own, the watched ones and the scenarios' first 40.</param>
/// <param name="Operations">The run's first 40 operations, with iterations always among them.</param>
/// <param name="Dropped">Starts that were dropped.</param>
/// <param name="Health">The worst agent's.</param>
public sealed record SeriesPoint(
    int Second,
    double Seconds,
    IReadOnlyDictionary<string, double> Gauges,
    IReadOnlyList<SeriesOperation> Operations,
    long Dropped,
    SeriesHealth Health);

/// <summary>One operation in one point. Its percentiles come from merged histograms, however wide the point.</summary>
public sealed record SeriesOperation(
    OperationKind Kind, string Name, long Count, long Errors, long Bytes, double? P50Ms, double? P90Ms, double? P99Ms, double? MaxMs)
{
    /// <summary>How many of <see cref="Count"/> were cut short by the plan, and so are neither successes nor errors.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public long Cancelled { get; init; }
}

/// <summary>Swarm's own health in one point. CPU is a share of the agent's cores, from 0 to 1.</summary>
public sealed record SeriesHealth(double Cpu, double GcPauseMs, long MemoryBytes, double? SchedulerDelayP99Ms, double? LatenessP99Ms);

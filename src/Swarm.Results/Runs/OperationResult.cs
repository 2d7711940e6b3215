using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>One row of a result. Times cover successes and timeouts, and are null without samples.</summary>
public sealed record OperationResult
{
    /// <summary>What sort of thing was timed.</summary>
    public required OperationKind Kind { get; init; }

    /// <summary>Unique within its kind.</summary>
    public required string Name { get; init; }

    /// <summary>Errors and cancelled ones included.</summary>
    public required long Count { get; init; }

    /// <summary>Timeouts included.</summary>
    public required long Errors { get; init; }

    /// <summary>The shortest time.</summary>
    public double? MinMs { get; init; }

    /// <summary>The median time.</summary>
    public double? P50Ms { get; init; }

    /// <summary>The time that 90% were at or below.</summary>
    public double? P90Ms { get; init; }

    /// <summary>The time that 99% were at or below.</summary>
    public double? P99Ms { get; init; }

    /// <summary>The longest time.</summary>
    public double? MaxMs { get; init; }

    /// <summary>The mean time.</summary>
    public double? MeanMs { get; init; }

    /// <summary>As they went over the wire.</summary>
    public long BytesSent { get; init; }

    /// <summary>Before decompression.</summary>
    public long BytesReceived { get; init; }

    /// <summary>Successes per second.</summary>
    public double PerSecond { get; init; }

    /// <summary>The errors that were a wait running out.</summary>
    public long Timeouts { get; init; }

    /// <summary>Given up by the bot's side: neither successes nor errors.</summary>
    public long Cancelled { get; init; }

    /// <summary>Errors that the scenario declared, which count as successes.</summary>
    public long Expected { get; init; }

    /// <summary>Of a tracked push: how many its sequence skipped and never brought. Their share is of these plus the count.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? Lost { get; init; }

    /// <summary>Of a tracked push: how many came again.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? Duplicated { get; init; }

    /// <summary>Of a tracked push: how many came after a later one.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? Reordered { get; init; }

    /// <summary>Of a tracked push: by how much its numbers rose in a second, which is the server's real tick rate.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public double? TickRate { get; init; }

    /// <summary>Of a tracked push: the bytes a second that one bot received, on average.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public double? BytesPerBotSecond { get; init; }

    /// <summary>Of a tick: how many ran over half a period late.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? Late { get; init; }

    /// <summary>Of a tick: how many never ran. They are not in the count.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? Skipped { get; init; }

    /// <summary>Of a tick: those of the skipped that came due while the job was awaiting. Swarm was too late for the others.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public long? SkippedAwaiting { get; init; }

    /// <summary>The samples behind the times above. A call's leave out any delay that network faults injected.</summary>
    public Histogram? Times { get; init; }

    /// <summary>The times of errors other than timeouts.</summary>
    public Histogram? ErrorTimes { get; init; }

    /// <summary>What network faults added to the samples that they touched.</summary>
    public Histogram? InjectedDelays { get; init; }

    /// <summary>The result keeps the histograms of <paramref name="totals"/>, which must not change afterwards.</summary>
    internal static OperationResult From(OperationKind kind, string name, OperationTotals totals, double seconds) => new()
    {
        Kind = kind,
        Name = name,
        Count = totals.Count,
        Errors = totals.Errors,
        MinMs = totals.Times?.MinMs,
        P50Ms = totals.Times?.PercentileMs(50),
        P90Ms = totals.Times?.PercentileMs(90),
        P99Ms = totals.Times?.PercentileMs(99),
        MaxMs = totals.Times?.MaxMs,
        MeanMs = totals.Times?.MeanMs,
        BytesSent = totals.BytesSent,
        BytesReceived = totals.BytesReceived,
        PerSecond = totals.PerSecond(static sum => sum.Successes(), seconds) ?? 0,
        Timeouts = totals.Timeouts,
        Cancelled = totals.Cancelled,
        Expected = totals.Expected,
        Lost = totals.Sequence?.Lost(),
        Duplicated = totals.Sequence?.Duplicated,
        Reordered = totals.Sequence?.Reordered,
        TickRate = totals.Sequence?.TickRate(),
        BytesPerBotSecond = totals.Sequence?.BytesPerSecond(),
        Late = totals.Ticks?.Late,
        Skipped = totals.TicksSkipped(),
        SkippedAwaiting = totals.Ticks?.Held,
        Times = totals.Times,
        ErrorTimes = totals.ErrorTimes,
        InjectedDelays = totals.InjectedDelays,
    };
}

namespace Swarm.Results;

/// <summary>One row of a result. Times cover successes and timeouts, and are null without samples.</summary>
public sealed record OperationResult
{
    public required OperationKind Kind { get; init; }

    public required string Name { get; init; }

    /// <summary>Errors and cancelled ones included.</summary>
    public required long Count { get; init; }

    public required long Errors { get; init; }

    public double? MinMs { get; init; }

    public double? P50Ms { get; init; }

    public double? P90Ms { get; init; }

    public double? P99Ms { get; init; }

    public double? MaxMs { get; init; }

    public double? MeanMs { get; init; }

    public long BytesSent { get; init; }

    public long BytesReceived { get; init; }

    /// <summary>Successes per second.</summary>
    public double PerSecond { get; init; }

    public long Timeouts { get; init; }

    public long Cancelled { get; init; }

    public long Expected { get; init; }

    public Histogram? Times { get; init; }

    public Histogram? ErrorTimes { get; init; }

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
        Times = totals.Times,
        ErrorTimes = totals.ErrorTimes,
        InjectedDelays = totals.InjectedDelays,
    };
}

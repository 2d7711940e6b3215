using System.Globalization;

namespace Swarm.Results;

/// <summary>A limit on one figure of an operation or a gauge.</summary>
internal sealed record Threshold
{
    public required string Expression { get; init; }

    public required string Subject { get; init; }

    /// <summary>Whether <see cref="Subject"/> is one of the names that a <c>*</c> in the expression stands for.</summary>
    public bool IsMatch { get; init; }

    /// <summary>The figure as the user spelt it, such as <c>p99</c>.</summary>
    public required string Word { get; init; }

    public required Figure Figure { get; init; }

    public double Percentile { get; init; }

    /// <summary>One of <c>&lt;</c>, <c>&lt;=</c>, <c>&gt;</c>, <c>&gt;=</c> and <c>==</c>.</summary>
    public required string Comparison { get; init; }

    public required double Limit { get; init; }

    /// <summary>As in the <c>unit</c> of its result.</summary>
    public required string Unit { get; init; }

    /// <summary>Null for the whole run.</summary>
    public int? WindowSeconds { get; init; }

    /// <summary>Null for all scenarios together.</summary>
    public string? Scenario { get; init; }

    public bool Aborts { get; init; }

    public bool IsUpperBound => Comparison[0] == '<';

    public bool IsTime => Unit == "ms";

    public bool IsOnGauge => Figure is Figure.Min or Figure.Mean or Figure.Max or Figure.Last && !IsTime;

    /// <summary>Whether the figure adds up over time, so that a window with no samples, or a short one, would give a low value.</summary>
    public bool IsSum => Figure is Figure.Rate or Figure.Count or Figure.Bytes or Figure.Sent or Figure.Received;

    /// <summary>Whether only a push whose sequence is tracked has the figure.</summary>
    public bool IsOfSequence => Figure is Figure.Lost or Figure.Duplicated or Figure.Reordered or Figure.TickRate or Figure.Bandwidth;

    public bool IsOfTicks => Figure is Figure.Late or Figure.Skipped;

    /// <summary>Whether it is an upper limit on errors, which allows as many failures as it has room for.</summary>
    public bool AllowsErrors => Figure == Figure.Errors && IsUpperBound;

    public bool Covers(string scenario) => Scenario is null || Scenario == scenario;

    public bool Holds(double value) => Comparison switch
    {
        "<" => value < Limit,
        "<=" => value <= Limit,
        ">" => value > Limit,
        ">=" => value >= Limit,
        _ => Math.Abs(value - Limit) < 1e-9,
    };

    /// <summary>Whether the limit can be held against the gauge: it has the gauge's unit, or is a plain number.</summary>
    public bool Fits(GaugeTotals gauge) => Unit == "" || Unit == gauge.Watched?.Unit;

    public double Worse(double one, double other) => Comparison == "=="
        ? Math.Abs(one - Limit) >= Math.Abs(other - Limit) ? one : other
        : IsUpperBound ? Math.Max(one, other) : Math.Min(one, other);

    /// <summary>The figure, or null if there are no samples for it.</summary>
    public double? Measure(OperationTotals totals, double seconds) => Figure switch
    {
        Figure.Percentile => totals.Times?.PercentileMs(Percentile),
        Figure.Min => totals.Times?.MinMs,
        Figure.Mean => totals.Times?.MeanMs,
        Figure.Max => totals.Times?.MaxMs,
        Figure.Errors when totals.Count + totals.Errors == 0 => null,

        // What was cancelled is neither a success nor an error, and must not thin out the errors.
        Figure.Errors => Unit == "%" ? 100.0 * totals.Errors / Math.Max(1, totals.Successes() + totals.Errors) : totals.Errors,
        Figure.Lost => CountOrShare(totals.Sequence?.Lost(), totals.Count + totals.Sequence?.Lost()),
        Figure.Duplicated => CountOrShare(totals.Sequence?.Duplicated, totals.Count),
        Figure.Reordered => CountOrShare(totals.Sequence?.Reordered, totals.Count),
        Figure.TickRate => totals.Sequence?.TickRate(),
        Figure.Bandwidth => totals.Sequence?.BytesPerSecond(),
        Figure.Late => CountOrShare(totals.Ticks?.Late, totals.Count),
        Figure.Skipped => CountOrShare(totals.TicksSkipped(), totals.TicksDue()),
        _ => Unit.EndsWith("/s", StringComparison.Ordinal) ? totals.PerSecond(Sum, seconds) : Sum(totals),
    };

    public double? Measure(GaugeTotals gauge) => Figure switch
    {
        Figure.Min => gauge.Min,
        Figure.Mean => gauge.Mean,
        Figure.Max => gauge.Max,
        _ => gauge.Last,
    };

    public string Describe(double value) => $"{Word}{(IsMatch ? $" of {Subject}" : "")} was " + (IsTime
        ? Figures.Milliseconds(value)
        : Unit.StartsWith('B') && !RoundsToLimit(value) ? Figures.Bytes(value) + Unit[1..]
        : IsOnGauge && Unit == "" && Math.Abs(value) < 1 ? value.ToString("G6", CultureInfo.InvariantCulture)
        : string.Create(CultureInfo.InvariantCulture, $"{value:#,0.###}{(Unit.StartsWith('B') ? " " : "")}{Unit}"));

    // "20.0 MB" would not show why a limit of 20MB broke.
    private bool RoundsToLimit(double bytes) => bytes != Limit && Figures.Bytes(bytes) == Figures.Bytes(Limit);

    private double? CountOrShare(long? part, long? whole) => Unit != "%" ? part : whole > 0 ? 100.0 * part / whole : null;

    private long Sum(OperationTotals totals) => Figure switch
    {
        Figure.Rate => totals.Successes(),
        Figure.Count => totals.Count,
        Figure.Sent => totals.BytesSent,
        Figure.Received => totals.BytesReceived,
        _ => totals.BytesSent + totals.BytesReceived,
    };
}

/// <summary>What a threshold limits.</summary>
internal enum Figure
{
    Percentile,
    Min,
    Mean,
    Max,
    Last,
    Errors,
    Rate,
    Count,
    Bytes,
    Sent,
    Received,
    Lost,
    Duplicated,
    Reordered,
    TickRate,
    Bandwidth,
    Late,
    Skipped,
}

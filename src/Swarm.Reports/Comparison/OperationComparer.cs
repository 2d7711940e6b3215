using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Reports.Comparison;

/// <summary>Judges the figures of one operation in two runs.</summary>
internal sealed class OperationComparer(MeasuredOperation baseline, MeasuredOperation candidate, Tolerance tolerance)
{
    /// <summary>What it takes to judge p50.</summary>
    public const int MinSamples = 2 * MinInTail;

    // A time that is this far above twice the other run's is a stall, which is no noise even if it happened once. A busy machine does
    // hold up a few samples for a quarter of a second, so the longest time gets more room than a percentile.
    private const double StallOfPercentileMs = 250;
    private const double StallOfMaxMs = 1000;

    // A percentile is judged only with this many samples above it: 20 samples in all for p50, 100 for p90 and 1,000 for p99.
    private const int MinInTail = 10;

    /// <summary>Whether there are enough samples to judge this percentile.</summary>
    public static bool HasTail(Histogram times, int percentile) => times.Count * (100 - percentile) >= MinInTail * 100;

    /// <param name="withThroughput">Throughput is the backend's doing only if both runs asked for the same load.</param>
    public IEnumerable<Change> Changes(bool withThroughput) => new[]
    {
        Percentile(50, point => point.P50Ms),
        Percentile(90, point => point.P90Ms),
        Percentile(99, point => point.P99Ms),
        Stall(),
        Errors(),
        withThroughput && baseline.Totals.Kind == OperationKind.Iteration ? Throughput() : null,
    }.OfType<Change>();

    private static string Milliseconds(double time) => Figures.Milliseconds(time);

    private static Finding Judge(bool isBeyondTolerance, bool hasSamples, Func<bool> isSignificant, bool isWorse) =>
        !isBeyondTolerance ? Finding.Same
        : !hasSamples ? Finding.TooFew
        : !isSignificant() ? Finding.Noise
        : isWorse ? Finding.Regressed : Finding.Improved;

    private Change? Percentile(int percentile, Func<SeriesOperation, double?> ofPoint)
    {
        if (baseline.Totals.Times?.PercentileMs(percentile) is not { } before
            || candidate.Totals.Times?.PercentileMs(percentile) is not { } after)
        {
            return null;
        }

        var (faster, slower) = after > before ? (baseline, candidate) : (candidate, baseline);
        var finding = Judge(
            IsBeyondTolerance(before, after) && Math.Abs(after - before) > tolerance.FloorMs,
            HasTail(baseline.Totals.Times, percentile) && HasTail(candidate.Totals.Times, percentile),
            () => Significance.PercentilesDiffer(faster.Totals.Times!, slower.Totals.Times!, percentile)
                && (Math.Max(before, after) > (2 * Math.Min(before, after)) + StallOfPercentileMs
                    || Significance.HoldsOverTime(faster.Times(ofPoint), slower.Times(ofPoint))),
            isWorse: after > before);
        return new Change(Invariant($"p{percentile}"), before, after, Milliseconds, finding);
    }

    /// <summary>Looping instances start nothing while the backend is frozen, so their freeze may show in no percentile.</summary>
    private Change? Stall()
    {
        if (baseline.Totals.Times?.MaxMs is not { } before || candidate.Totals.Times is not { MaxMs: { } after } times)
        {
            return null;
        }

        var bar = (2 * before) + StallOfMaxMs;
        var heldUp = times.Buckets().Where(bucket => bucket.Value / 1e6 > bar).Sum(bucket => bucket.Count);

        // One slow sample may be one lost packet, unless nothing else got through either.
        return after > bar && after - before > tolerance.FloorMs && IsBeyondTolerance(before, after)
            && (heldUp >= MinInTail || (candidate.FellSilent() && baseline.WasSteady()))
                ? new Change("max", before, after, Milliseconds, Finding.Regressed)
                : null;
    }

    private Change? Errors()
    {
        var (first, second) = (baseline.Totals, candidate.Totals);
        if (first.Errors + second.Errors == 0 || first.Count == 0 || second.Count == 0)
        {
            return null;
        }

        var (before, after) = ((double)first.Errors / first.Count, (double)second.Errors / second.Count);
        var finding = Judge(
            IsBeyondTolerance(before, after),
            Math.Max(first.Errors, second.Errors) >= MinInTail,
            () => Significance.SharesDiffer(first.Errors, first.Count, second.Errors, second.Count),
            isWorse: after > before);
        return new Change("errors", before, after, Change.WriteShare, finding);
    }

    private Change Throughput()
    {
        var (before, after) = (baseline.Totals.PerSecond, candidate.Totals.PerSecond);
        var (lower, higher) = after < before ? (candidate, baseline) : (baseline, candidate);
        var finding = Judge(
            IsBeyondTolerance(before, after),
            higher.Successes >= MinSamples,
            () => Significance.RatesDiffer(before, baseline.Successes, after, candidate.Successes)
                && Significance.HoldsOverTime(lower.SuccessRates(), higher.SuccessRates()),
            isWorse: after < before);
        return new Change("throughput", before, after, Change.WriteRate, finding);
    }

    private bool IsBeyondTolerance(double before, double after) => Math.Abs(after - before) > before * tolerance.Share;
}

using Swarm.Results;

namespace Swarm.Reports.Comparison;

/// <summary>Tells a difference from chance. Every test asks for three standard errors, since one comparison makes dozens of them.</summary>
internal static class Significance
{
    private const double StandardErrors = 3;
    private const int MinPairs = 4;

    /// <summary>
    /// Whether one percentile is surely above the other. The number of samples below a true percentile is binomial, which gives each a
    /// range of ranks whatever the distribution's shape; the ranges must not meet.
    /// </summary>
    public static bool PercentilesDiffer(Histogram lower, Histogram higher, double percentile)
    {
        return lower.PercentileMs(percentile + Margin(lower)) < higher.PercentileMs(percentile - Margin(higher));

        double Margin(Histogram histogram) => StandardErrors * Math.Sqrt(percentile * (100 - percentile) / histogram.Count);
    }

    /// <summary>The two-proportion z-test.</summary>
    public static bool SharesDiffer(long hitsA, long countA, long hitsB, long countB)
    {
        var pooled = Math.Min(1, (double)(hitsA + hitsB) / (countA + countB));
        var error = Math.Sqrt(pooled * (1 - pooled) * ((1.0 / countA) + (1.0 / countB)));
        return Math.Abs(((double)hitsA / countA) - ((double)hitsB / countB)) > StandardErrors * error;
    }

    /// <summary>Whether two rates, each a count over its run, differ by more than Poisson arrivals would.</summary>
    public static bool RatesDiffer(double rateA, long countA, double rateB, long countB) =>
        Math.Abs(rateA - rateB) > StandardErrors * Math.Sqrt((rateA * rateA / Math.Max(1, countA)) + (rateB * rateB / Math.Max(1, countB)));

    /// <summary>
    /// Whether one run is above the other along their course, by a paired t-test on the logarithms. Samples are not independent: one
    /// stall slows thousands at once and would convince any test on samples, but here it is a single pair. Runs that are too short to
    /// tell pass.
    /// </summary>
    /// <param name="lower">A figure at each point of the run that is lower overall; null where it has none.</param>
    /// <param name="higher">The same of the other run.</param>
    public static bool HoldsOverTime(IReadOnlyList<double?> lower, IReadOnlyList<double?> higher)
    {
        var points = Math.Min(lower.Count, higher.Count);
        double[] ratios =
        [
            .. Enumerable.Range(0, points)
                .Select(at => higher[at * higher.Count / points] / lower[at * lower.Count / points])
                .OfType<double>().Select(ratio => Math.Log(ratio)).Where(double.IsFinite),
        ];
        if (ratios.Length < MinPairs)
        {
            return true;
        }

        var mean = ratios.Average();
        var variance = ratios.Sum(ratio => (ratio - mean) * (ratio - mean)) / (ratios.Length - 1);
        return mean > StandardErrors * Math.Sqrt(variance / ratios.Length);
    }
}

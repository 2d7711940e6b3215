namespace Swarm.Reports.Trends;

/// <summary>Where a figure usually lies. It goes by medians, so that one odd run neither moves nor widens it.</summary>
/// <param name="Middle">The median of the runs.</param>
/// <param name="Margin">How far from it a run may lie.</param>
internal readonly record struct UsualSpread(double Middle, double Margin)
{
    public const int MinRuns = 2;
    public const int MaxRuns = 10;

    // Three standard deviations, of which the median distance from the middle is 0.6745 in a normal distribution.
    private const double Distances = 3 / 0.6745;

    /// <param name="values">Oldest first. Only the last ten count.</param>
    /// <param name="share">The margin is at least this share of the middle.</param>
    /// <param name="floor">And at least this much.</param>
    public static UsualSpread Of(IEnumerable<double> values, double share, double floor)
    {
        double[] recent = [.. values.TakeLast(MaxRuns)];
        var middle = Median(recent);
        var spread = Distances * Median(recent.Select(value => Math.Abs(value - middle)));
        return new(middle, Math.Max(spread, Math.Max(share * Math.Abs(middle), floor)));
    }

    /// <summary>1 above the spread, -1 below it, and 0 within it.</summary>
    public int SideOf(double value) => Math.Abs(value - Middle) > Margin ? Math.Sign(value - Middle) : 0;

    private static double Median(IEnumerable<double> values)
    {
        double[] ordered = [.. values.Order()];
        return (ordered[(ordered.Length - 1) / 2] + ordered[ordered.Length / 2]) / 2;
    }
}

using static System.FormattableString;

namespace Swarm.Results;

/// <summary>
/// Rule 1 for thresholds: a limit cannot hold on the samples that a stall let through. Instances that wait for the backend send nothing,
/// so a freeze of half the run may be ten samples among a million. Such a limit is judged by time as well: for what share of the run
/// would a player who came have got no answer within it?
/// </summary>
internal sealed class StallRule(RunPlan plan, RunTotals run, int agents)
{
    // A time this many times the median is a stall, and not the operation's ordinary spread.
    private const double StallFactor = 5;

    // A cold start or a busy moment gives one or two short silences. Short ones count only when they keep coming.
    private const double ShortestLoneStallNs = 1e9;
    private const int RepeatedStalls = 3;

    // Instances that one operation held for this much of the run, and that make up this much of the load, are a stall of part of the
    // backend, though the others went on.
    private const double LongHold = 1.0 / 3;
    private const double HeldLoad = 0.2;

    /// <summary>The result as it is, or broken if it held only because of a stall.</summary>
    public ThresholdResult Judge(Threshold threshold, ThresholdResult result)
    {
        if (result.Status != ThresholdStatus.Held || !threshold.IsUpperBound || threshold.IsOnGauge || run.LoadSeconds <= 0
            || run.Operations.Find(result.Subject, threshold.Scenario) is not { Stalls: { } stalls } totals)
        {
            return result;
        }

        stalls = threshold.Scenario is null ? stalls : totals.OwnStalls ?? stalls;
        var scenarios = run.Operations.Measured
            .Where(operation => operation.Name == result.Subject && threshold.Covers(operation.Scenario))
            .Select(operation => operation.Scenario)
            .ToHashSet();
        var loads = plan.Scenarios.Where(scenario => scenarios.Contains(scenario.Name)).Select(scenario => scenario.Load).ToList();

        // A fixed number of iterations is tried whatever happens, so their share of errors is the true one.
        if (threshold.Figure == Figure.Errors && loads.TrueForAll(load => load.Length is null && load.Iterations is not null))
        {
            return result;
        }

        var outlierNs = StallFactor * (totals.Times?.PercentileMs(50) ?? 0) * 1e6;
        var outliers = CountFrom(outlierNs, stalls.Silences) - CountFrom(outlierNs, stalls.Superseded);
        var view = new StallView(
            stalls,
            ShortestNs: outliers >= RepeatedStalls * agents ? outlierNs : Math.Max(outlierNs, ShortestLoneStallNs),
            LoadNs: run.LoadSeconds * 1e9,
            run.IterationsOf(operation => scenarios.Contains(operation.Scenario)).TotalNs()
                * run.LoadSeconds / (run.LoadSeconds + plan.Warmup.TotalSeconds),
            IsLooping: loads.TrueForAll(load => load.WaitsForInstances));
        return Breach(threshold, totals, view) is not { } breach ? result : result with
        {
            Status = ThresholdStatus.Broken,
            Detail = $"{result.Detail} in the samples that a stall let through, but {breach}",
            StalledSeconds = view.SilentNs(0) / agents / 1e9,
        };
    }

    private static long CountFrom(double shortestNs, Histogram? times) =>
        times?.Buckets().Where(bucket => bucket.Value >= shortestNs).Sum(bucket => bucket.Count) ?? 0;

    private string? Breach(Threshold threshold, OperationTotals totals, StallView view)
    {
        var limitNs = threshold.Limit * 1e6;
        switch (threshold)
        {
            case { Figure: Figure.Errors, Unit: "%" }:
                var failed = Share(view.Stalls.UnansweredNs, view.Stalls.FailedNs, view.LongFailedNs, view, threshold);
                return IsHidden(failed, threshold.Limit / 100, (double)totals.Errors / Math.Max(1, totals.Count))
                    ? Invariant($"the backend gave no answer for {failed * 100:0.#}% of the time")
                    : null;
            case { Figure: Figure.Percentile }:
                var slow = Share(view.SilentNs(limitNs), view.HeldNs(limitNs), view.LongHeldNs(limitNs), view, threshold);
                var slowSamples = totals.Times?.CountAbove(threshold.Limit) ?? 0;
                return IsHidden(slow, 1 - (threshold.Percentile / 100), (double)slowSamples / Math.Max(1, totals.Times?.Count ?? 0))
                    ? Invariant($"for {slow * 100:0.#}% of the time no answer came within the limit")
                    : null;
            case { Figure: Figure.Max } when view.Stalls.Holds?.Max > limitNs:
                return Share(view.SilentNs(limitNs), view.HeldNs(limitNs), view.LongHeldNs(limitNs), view, threshold) > 0
                    ? $"one was kept waiting for {Figures.Milliseconds(view.Stalls.Holds.Max / 1e6)}"
                    : null;
            case { Figure: Figure.Mean }:
                // The mean of a time is the area under the share that lies above each value.
                var step = (view.Stalls.Holds?.Max ?? 0) / 100.0;
                var meanMs = Enumerable.Range(0, 100).Select(index => (index + 0.5) * step)
                    .Sum(above => Share(view.SilentNs(above), view.HeldNs(above), view.LongHeldNs(above), view, threshold) * step) / 1e6;
                return IsHidden(meanMs, threshold.Limit, totals.Times?.MeanMs ?? 0)
                    ? $"over the time of the load an answer took {Figures.Milliseconds(meanMs)} on average"
                    : null;
            default:
                return null;
        }
    }

    // At a set rate, samples go on through a stall and already tell of it. Only what they leave out is reason to overrule them.
    private static bool IsHidden(double byTime, double allowed, double bySamples) => byTime > allowed && byTime > 2 * bySamples;

    // Both must show it: silence alone may be one slow call among instances that think, and waiting alone a few slow calls among many.
    private double Share(double silentNs, double heldNs, double longHeldNs, StallView view, Threshold threshold)
    {
        var stalled = Math.Min(silentNs / agents / view.LoadNs, heldNs / view.InstanceNs);
        var partly = view.IsLooping && longHeldNs / view.InstanceNs >= HeldLoad ? longHeldNs / view.InstanceNs : 0;
        var share = Math.Max(stalled, partly);

        // A window is judged as if the longest stall had fallen into it.
        var longest = Math.Max(view.Stalls.Silences?.Max ?? 0, view.Stalls.UnansweredNs / agents);
        return Math.Min(1, threshold.WindowSeconds is { } window && silentNs > 0
            ? Math.Max(share, Math.Min(share * view.LoadNs, longest) / (window * 1e9))
            : share);
    }

    /// <param name="Stalls">The operation's.</param>
    /// <param name="ShortestNs">What counts as a stall for this operation.</param>
    /// <param name="LoadNs">How long iterations were being started.</param>
    /// <param name="InstanceNs">The time of all instances that used the operation.</param>
    /// <param name="IsLooping">Whether an instance that is held starts nothing meanwhile.</param>
    private sealed record StallView(StallTotals Stalls, double ShortestNs, double LoadNs, double InstanceNs, bool IsLooping)
    {
        public double LongFailedNs => Math.Min(Stalls.FailedNs, LongHeldNs(0));

        /// <summary>The time in which nobody would have had an answer within <paramref name="limitNs"/>, summed over agents.</summary>
        public double SilentNs(double limitNs) => Stalls.UnansweredNs + Math.Max(
            0,
            Excess(Stalls.Silences, ShortestNs, limitNs) - Excess(Stalls.Superseded, ShortestNs, limitNs)
            - Excess(Stalls.Overruns, 0, limitNs));

        public double HeldNs(double limitNs) => Excess(Stalls.Holds, ShortestNs, limitNs);

        public double LongHeldNs(double limitNs) => Excess(Stalls.Holds, Math.Max(ShortestNs, LoadNs * LongHold), limitNs);

        private static double Excess(Histogram? times, double shortest, double limit) =>
            times?.Buckets().Where(bucket => bucket.Value >= shortest).Sum(bucket => Math.Max(0, bucket.Value - limit) * bucket.Count) ?? 0;
    }
}

using Swarm.Abstractions;
using static System.FormattableString;

namespace Swarm.Results;

/// <summary>The reasons and warnings that follow from a run's figures.</summary>
internal sealed class Findings(RunPlan plan, RunTotals totals)
{
    private const int CausesListed = 5;
    private const int MaxCauseLength = 400;
    private const double ShortestStallMs = 1000;

    public static IEnumerable<Notice> OfThresholds(IEnumerable<ThresholdResult> thresholds) => thresholds
        .Where(threshold => threshold.Status != ThresholdStatus.Held)
        .Select(threshold => Failed(
            $"The threshold \"{threshold.Expression}\" "
            + $"{(threshold.Status == ThresholdStatus.Broken ? "broke" : "had no data")}: {threshold.Detail}."));

    public static IEnumerable<Notice> OfFailures(IReadOnlyList<FailureGroup> failures)
    {
        var counted = failures.Where(failure => !failure.Allowed).ToList();
        foreach (var failure in counted.Take(CausesListed))
        {
            var oneLine = string.Join(' ', failure.Message.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
            yield return Failed(
                $"{Describe(failure)}{(failure.Location is null ? "" : $" at {failure.Location}")}: "
                + $"{BoundedText.Cut(oneLine, MaxCauseLength)}");
        }

        if (counted.Count > CausesListed)
        {
            yield return Failed(
                Invariant($"{Count(counted.Skip(CausesListed).Sum(failure => failure.Count), "more failure")} had other causes."));
        }
    }

    public IEnumerable<Notice> OfIterations()
    {
        foreach (var (name, load) in plan.Scenarios.Where(scenario => !scenario.IsSupporting))
        {
            var all = totals.IterationsOf(operation => operation.Scenario == name);
            var iterations = totals.IterationsOf(operation => operation.Scenario == name && !operation.IsWarmup);
            if (iterations.Count == 0)
            {
                // A small share of a short run may come to nothing, but a run may not.
                var othersRan = load.Share is not null && totals.IterationsOf(operation => !operation.IsWarmup).Count > 0;
                yield return new Notice(
                    othersRan ? NoticeKind.Warning : NoticeKind.Failed,
                    $"No iteration of {name} {(all.Count > 0 ? "began after the warm-up" : "ran")}.");
            }

            if (iterations.Count > 0 && iterations.Successes() == 0)
            {
                yield return Failed(
                    $"No iteration of {name} passed"
                    + (iterations.Cancelled > 0 ? Invariant($"; the end of the run cancelled {iterations.Cancelled:N0}") : "")
                    + ".");
            }
            else if (iterations.Cancelled > 0)
            {
                yield return new Notice(
                    NoticeKind.Warning, $"The end of the run cancelled {Count(iterations.Cancelled, "iteration")} of {name}.");
            }
        }
    }

    /// <summary>Looping instances start nothing while they wait, so a stall that filled much of the run can hide above p99.</summary>
    public IEnumerable<Notice> OfStalls()
    {
        foreach (var scenario in plan.Scenarios.Where(scenario => !scenario.IsSupporting && !scenario.Load.HasDueTimes))
        {
            if (totals.Operations.Find(scenario.Name, scenario.Name)?.Times is not { MaxMs: >= ShortestStallMs and { } longest } times)
            {
                continue;
            }

            var p99 = times.PercentileMs(99) ?? 0;
            var share = times.Buckets()
                .Where(bucket => bucket.Value / 1e6 > 10 * p99)
                .Sum(bucket => (double)bucket.Value * bucket.Count) / times.Sum;
            if (share >= 0.1)
            {
                yield return new Notice(
                    NoticeKind.Warning,
                    Invariant($"{scenario.Name} spent {share * 100:0}% of its time ")
                    + Invariant($"in stalls of up to {Quantities.FormatMilliseconds(longest)}, ")
                    + "which its percentiles hide, since looping instances start nothing while they wait. Use --rate to measure latency.");
            }
        }
    }

    public IEnumerable<Notice> OfNames() => totals.Operations.All
        .Where(operation => operation.Name == OperationTable.OverflowName)
        .Select(operation => operation.Kind)
        .Distinct()
        .Select(kind => new Notice(
            NoticeKind.Warning,
            Invariant($"There were more than {OperationTable.MaxNamesPerKind} names of the kind {kind}; ")
            + Invariant($"the rest are counted in the row {OperationTable.OverflowName}. Keep ids out of names.")));

    private static string Describe(FailureGroup failure) => failure.Step switch
    {
        FailureStep.Run => $"{Count(failure.Count, "iteration")} of {failure.Scenario} failed",
        FailureStep.Call => $"{Count(failure.Count, "call")} of {failure.Scenario} failed",
        FailureStep.Idle => $"{Count(failure.Count, "instance")} of {failure.Scenario} failed between iterations",
        _ => $"{failure.Scenario}.{failure.Step} failed{(failure.Count == 1 ? "" : $" {Count(failure.Count, "time")}")}",
    };

    private static string Count(long count, string noun) => Invariant($"{count:N0} {noun}{(count == 1 ? "" : "s")}");

    private static Notice Failed(string text) => new(NoticeKind.Failed, text);
}

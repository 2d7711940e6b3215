using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Rule 6: a run passes only on evidence. Every threshold has held on data, and every scenario has been seen to work.</summary>
internal static class EvidenceRule
{
    public static IEnumerable<Notice> OfThresholds(IEnumerable<ThresholdResult> thresholds) => thresholds
        .Where(threshold => threshold.Status != ThresholdStatus.Held)
        .Select(threshold => new Notice(
            NoticeKind.Failed,
            $"The threshold \"{threshold.Expression}\" "
            + $"{(threshold.Status == ThresholdStatus.Broken ? "broke" : "had no data")}: {threshold.Detail}."));

    public static IEnumerable<Notice> OfIterations(RunPlan plan, RunTotals totals)
    {
        foreach (var (name, load) in plan.Named)
        {
            var iterations = totals.IterationsOf(operation => operation.Scenario == name && !operation.IsWarmup);
            var all = totals.IterationsOf(operation => operation.Scenario == name);
            var cancelled = all.Cancelled - all.OpenEnded;
            if (iterations.Count == 0 && all.SessionNs == 0)
            {
                // A small share of a short run may come to nothing, but a run may not.
                var othersRan = load.Share is not null && totals.IterationsOf(operation => !operation.IsWarmup).Count > 0;
                yield return new Notice(
                    othersRan ? NoticeKind.Warning : NoticeKind.Failed,
                    $"No iteration of {name} {(all.Count > 0 ? "began after the warm-up" : "ran")}.");
            }
            else if (iterations.Count > 0 && iterations.Successes() + iterations.OpenEnded == 0)
            {
                yield return new Notice(
                    NoticeKind.Failed,
                    $"No iteration of {name} passed{(cancelled > 0 ? Invariant($"; the end of the run cancelled {cancelled:N0}") : "")}.");
            }
            else if (cancelled > 0)
            {
                yield return new Notice(
                    NoticeKind.Warning, $"The end of the run cancelled {Figures.Count(cancelled, "iteration")} of {name}.");
            }
        }
    }

    public static IEnumerable<Notice> OfNames(RunTotals totals) => totals.Operations.All
        .Where(operation => operation.Name == OperationTable.OverflowName)
        .Select(operation => operation.Kind)
        .Distinct()
        .Select(kind => new Notice(
            NoticeKind.Warning,
            Invariant($"There were more than {OperationTable.MaxNamesPerKind} names of the kind {kind}; ")
            + Invariant($"the rest are counted in the row {OperationTable.OverflowName}. Keep ids out of names.")));
}

using Swarm.Results;

namespace Swarm.Reports.Comparison;

/// <summary>A new run against a baseline: each operation's changes, and one verdict. If it cannot tell, that is <c>invalid</c>.</summary>
internal sealed class RunComparison
{
    public RunComparison(RunResult baseline, RunResult candidate, Tolerance tolerance)
    {
        string[] differences = [.. PlanFacts.Differences(baseline.Plan, candidate.Plan)];
        var (before, after) = (RowsOf(baseline), RowsOf(candidate));
        Operations =
        [
            .. after.Where(row => before.ContainsKey(row.Key)).Select(row => new OperationChanges(
                row.Value.Totals,
                [.. new OperationComparer(before[row.Key], row.Value, tolerance).Changes(withThroughput: differences.Length == 0)]))
                .Where(operation => operation.Changes.Count > 0),
        ];
        Warnings =
        [
            .. differences.Select(difference => $"The plans differ, so a change may be the load's. {difference}."),
            .. before.Keys.Except(after.Keys).Select(key => $"{key.Name} is only in the baseline."),
            .. after.Keys.Except(before.Keys).Select(key => $"{key.Name} is only in the new run."),
            .. candidate.Verdict == Verdict.Failed ? ["The new run itself failed. This compares its figures only."] : Array.Empty<string>(),
        ];

        string[] regressions =
        [
            .. from operation in Operations
               from change in operation.Changes
               where change.Finding == Finding.Regressed
               select $"{operation.Row.Name} {change.Figure} went from {change.Write(change.Base)} to {change.Write(change.New)}.",
        ];
        string[] scenarios =
        [
            .. baseline.Plan.Scenarios.Concat(candidate.Plan.Scenarios)
                .Where(scenario => !scenario.IsSupporting).Select(scenario => scenario.Name).Distinct(),
        ];
        string[] doubts =
        [
            .. DoubtsAbout("The baseline", baseline, scenarios),
            .. DoubtsAbout("The new run", candidate, scenarios),
            .. Operations.Count == 0 ? ["The runs have no timed operation in common."] : Array.Empty<string>(),
        ];
        Reasons = [.. doubts, .. regressions];
        Verdict = doubts.Length > 0 ? Verdict.Invalid : regressions.Length > 0 ? Verdict.Failed : Verdict.Passed;
    }

    public IReadOnlyList<OperationChanges> Operations { get; }

    public IReadOnlyList<string> Warnings { get; }

    public IReadOnlyList<string> Reasons { get; }

    public Verdict Verdict { get; }

    // How late a tick began says nothing of the backend.
    private static Dictionary<(OperationKind Kind, string Name), MeasuredOperation> RowsOf(RunResult run) =>
        run.Operations.Where(row => row.Kind != OperationKind.Tick).DistinctBy(row => (row.Kind, row.Name))
            .ToDictionary(row => (row.Kind, row.Name), row => new MeasuredOperation(run, row));

    private static IEnumerable<string> DoubtsAbout(string which, RunResult run, string[] scenarios)
    {
        if (run.Verdict is Verdict.Invalid or Verdict.Interrupted)
        {
            yield return $"{which} is {ResultWords.Of(run.Verdict)}, so its figures cannot be relied on. "
                + string.Concat(run.Reasons.Take(1));
        }
        else if (!run.IsComplete)
        {
            yield return $"{which} is incomplete, so its figures cannot be relied on.";
        }

        foreach (var scenario in scenarios)
        {
            // Failed iterations have no times, but they show whether errors have grown.
            var row = run.Operations.FirstOrDefault(row => row.Kind == OperationKind.Iteration && row.Name == scenario);
            var samples = row is null ? 0 : Math.Max(row.Count - row.Cancelled, row.Times?.Count ?? 0);
            if (samples < OperationComparer.MinSamples)
            {
                yield return $"{which} has {Figures.Count(samples, "finished iteration")} of {scenario}, "
                    + $"and even p50 needs {Figures.Count(OperationComparer.MinSamples)}. Compare runs that have more"
                    + (run.Warmup is null ? "." : " which begin after the warm-up.");
            }
        }
    }
}

/// <summary>An operation, as it is in the new run, and how its figures changed.</summary>
internal sealed record OperationChanges(OperationResult Row, IReadOnlyList<Change> Changes);

using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Reports.Exports;

/// <summary>A run on one page, short enough for a CI job's summary or a comment on a pull request.</summary>
internal static class MarkdownSummary
{
    private const int MaxOperations = 50;
    private const int MaxFailures = 10;

    public static void Write(Stream output, RunResult result)
    {
        var page = new Markdown();
        page.Heading(2, $"{PlanFacts.Title(result.Plan)}: {ResultWords.Of(result.Verdict)}");
        page.List([.. result.Reasons, .. result.Warnings.Select(warning => $"Warning: {warning}")]);
        var time = Figures.Seconds(result.MeasuredSeconds);
        var early = result.Warmup is { } warmup ? $" Warm-up: {ResultWords.Of(warmup.Iterations)}." : "";
        page.Paragraph(Invariant($"Iterations: {ResultWords.Of(result.Iterations)} in {time}.{early} Seed {result.Seed}."));
        if (result.Thresholds.Count > 0)
        {
            page.Table(["Threshold", "Status", "Seen"], 3, result.Thresholds.Select(RowOf));
        }

        var shown =
            result.Operations.OrderByDescending(row => row.Errors > 0).ThenByDescending(row => row.Count).Take(MaxOperations).ToHashSet();
        page.Table(
            ["Kind", "Operation", "Count", "Errors", "p50", "p90", "p99", "Max"], 2, result.Operations.Where(shown.Contains).Select(RowOf));
        NoteRest(page, result.Operations.Count - MaxOperations, "operations");
        foreach (var group in result.Failures.Take(MaxFailures))
        {
            page.Heading(3, Invariant($"{group.Count:N0} × {group.Cause}{(group.Allowed ? " (allowed)" : "")}"));
            page.Code(group.Repro is null ? group.Message : $"{group.Message.TrimEnd()}\n\n{group.Repro}");
        }

        NoteRest(page, result.Failures.Count - MaxFailures, "causes of failure");
        page.WriteTo(output);
    }

    private static string[] RowOf(ThresholdResult threshold) =>
        [threshold.Expression, threshold.Status == ThresholdStatus.NoData ? "no data" : ResultWords.Of(threshold.Status), threshold.Detail];

    private static string[] RowOf(OperationResult row) =>
    [
        ResultWords.Of(row.Kind), row.Name, Figures.Count(row.Count), Figures.Count(row.Errors),
        .. new[] { row.P50Ms, row.P90Ms, row.P99Ms, row.MaxMs }.Select(Figures.Milliseconds),
    ];

    private static void NoteRest(Markdown page, int rest, string what)
    {
        if (rest > 0)
        {
            page.Paragraph(Invariant($"result.json has {rest:N0} more {what}."));
        }
    }
}

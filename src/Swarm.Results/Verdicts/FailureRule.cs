using Swarm.Abstractions;
using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Rule 3: every failure fails the run, caught or not, unless an error threshold has room for it.</summary>
internal static class FailureRule
{
    private const int CausesListed = 5;
    private const int MaxCauseLength = 400;

    /// <summary>The run's failures, the most frequent first, each marked if it is allowed.</summary>
    public static List<FailureGroup> Rank(RunTotals totals, IEnumerable<(Threshold Threshold, ThresholdResult Result)> thresholds)
    {
        var allowance = new FailureAllowance(totals, thresholds);
        return
        [
            .. totals.Failures.All
                .Select(failure => failure with { Allowed = allowance.Allows(failure) })
                .OrderByDescending(failure => failure.Count),
        ];
    }

    public static IEnumerable<Notice> Judge(IReadOnlyList<FailureGroup> failures, RunTotals totals)
    {
        var counted = failures.Where(failure => !failure.Allowed).ToList();
        foreach (var failure in counted.Take(CausesListed))
        {
            var oneLine = string.Join(' ', failure.Message.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
            yield return Failed(
                $"{Describe(failure, totals)}{(failure.Location is null ? "" : $" at {failure.Location}")}: "
                + $"{BoundedText.Cut(oneLine, MaxCauseLength)}");
        }

        if (counted.Count > CausesListed)
        {
            yield return Failed(
                Invariant($"{Figures.Count(counted.Skip(CausesListed).Sum(failure => failure.Count), "more failure")} had other causes."));
        }
    }

    private static string Describe(FailureGroup failure, RunTotals totals) => failure.Step switch
    {
        FailureStep.Run => $"{Figures.Count(failure.Count, "iteration")} of {failure.Scenario} failed",
        FailureStep.Call when totals.Operations.All.Any(row => row.Kind == OperationKind.Wait && failure.Operations.Contains(row.Name)) =>
            $"{Figures.Count(failure.Count, "wait")} of {failure.Scenario} failed",
        FailureStep.Call => $"{Figures.Count(failure.Count, "call")} of {failure.Scenario} failed",
        FailureStep.Idle => $"{Figures.Count(failure.Count, "instance")} of {failure.Scenario} failed between iterations",
        _ => $"{failure.Scenario}.{failure.Step} failed{(failure.Count == 1 ? "" : $" {Figures.Count(failure.Count, "time")}")}",
    };

    private static Notice Failed(string text) => new(NoticeKind.Failed, text);
}

namespace Swarm.Results;

/// <summary>
/// Rules 2, 3 and 6 for what a scenario stopped waiting for without saying so, as with <c>WaitAsync</c>, <c>Task.WhenAny</c> or a task that
/// it never awaits. Its bot's end then cuts it off before its own timeout can. That is innocent only if the answer was not yet due.
/// </summary>
internal sealed class UnansweredRule(RunTotals run, IEnumerable<Threshold> thresholds)
{
    private const double OverdueFactor = 2;

    // A busy machine may take this long to end a bot, but not for most of them.
    private const double ShortestOverdueMs = 100;
    private const double ShortestUsualMs = 20;
    private const int SamplesForUsual = 10;
    private const double ShareOfBusyMoments = 0.01;

    public IEnumerable<Notice> Judge() => run.Operations.All.Where(row => row.Totals.AbandonedTimes is not null)
        .Select(row => (row.Scenario, row.Kind, row.Name)).Distinct()
        .Select(row => Judge(row.Scenario, row.Kind, row.Name))
        .OfType<Notice>();

    private static string CureFor(OperationKind kind) => kind == OperationKind.Wait
        ? "Await the wait. If it need not succeed, leave out ThrowIfTimeout, or give it Timeout.InfiniteTimeSpan."
        : "If no answer is due, as for a long poll, declare that with ExpectErrors(StatusCode.Cancelled).";

    private static long CountOverdue(Histogram abandoned, double dueMs)
    {
        var overdue = abandoned.CountAbove(Math.Max(dueMs, ShortestOverdueMs));
        var usual = abandoned.CountAbove(Math.Max(dueMs, ShortestUsualMs));
        return usual >= SamplesForUsual && usual > abandoned.Count / 2 ? usual
            : overdue > abandoned.Count * ShareOfBusyMoments ? overdue
            : 0;
    }

    /// <summary>The longest time among those that were not abandoned.</summary>
    private static double LongestAnsweredMs(OperationTotals totals)
    {
        var abandoned = totals.AbandonedTimes!.Buckets().ToDictionary(bucket => bucket.Value, bucket => bucket.Count);
        return totals.Times?.Buckets().LastOrDefault(bucket => bucket.Count > abandoned.GetValueOrDefault(bucket.Value)).Value / 1e6 ?? 0;
    }

    private Notice? Judge(string scenario, OperationKind kind, string name)
    {
        var rows = run.Operations.All.Where(row => row.Scenario == scenario).ToList();
        var totals = OperationSet.Sum(rows.Where(row => (row.Kind, row.Name) == (kind, name)));
        var abandoned = totals.AbandonedTimes!;

        // A wait on the state of a bot that spoke to no backend says nothing of one.
        if (!rows.Exists(row => row.Kind is OperationKind.Connect or OperationKind.Call or OperationKind.Send or OperationKind.Push))
        {
            return null;
        }

        // What was never answered is measured by the calls that were.
        var others = OperationSet.Sum(
            rows.Where(row => row is { Kind: OperationKind.Call, Totals.AbandonedTimes: null } && row.Totals.Successes() > 0));
        var wasAnswered = totals.Successes() > 0;
        var answerMs = wasAnswered ? LongestAnsweredMs(totals) : others.Times?.PercentileMs(50) ?? 0;
        var overdue = CountOverdue(abandoned, answerMs * OverdueFactor);
        string What(long count) => $"{scenario} stopped waiting for \"{name}\" {Figures.Count(count, "time")}, "
            + $"after up to {Figures.Milliseconds(abandoned.MaxMs ?? 0)}";
        if (overdue > 0)
        {
            var ordinary = wasAnswered ? $"The others took at most {Figures.Milliseconds(answerMs)}" : "None ever came";
            return IsAllowed(scenario, name, overdue)
                ? null
                : new Notice(NoticeKind.Failed, $"{What(overdue)} with no answer. {ordinary}. {CureFor(kind)}");
        }

        // A call that nobody needs the answer to, such as a last goodbye, is no doubt about a backend that answers the others.
        var isUnproven = !wasAnswered && totals.Errors == 0
            && (kind == OperationKind.Wait || !rows.Exists(row => row.Kind == OperationKind.Call && row.Totals.Successes() > 0));
        return isUnproven && run.Failures.All.Count == 0
            ? new Notice(
                NoticeKind.Invalid,
                $"{What(abandoned.Count)}, and never saw it succeed, so Swarm cannot tell whether it would. {CureFor(kind)}")
            : null;
    }

    // As with any error, by a limit on the operation's errors or on its scenario's that has room for them.
    private bool IsAllowed(string scenario, string name, long overdue) => thresholds.Any(threshold =>
    {
        if (!threshold.AllowsErrors || !threshold.Covers(scenario)
            || (threshold.Subject != name && threshold.Subject != scenario)
            || run.Operations.Find(threshold.Subject, threshold.Scenario) is not { } totals)
        {
            return false;
        }

        // An iteration that failed for want of the answer is among its scenario's errors already.
        totals.Errors = threshold.Subject == scenario ? Math.Max(totals.Errors, overdue) : totals.Errors + overdue;
        return threshold.Measure(totals, run.MeasuredSeconds) is { } errors && threshold.Holds(errors);
    });
}

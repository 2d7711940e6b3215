using Swarm.Abstractions;
using static System.FormattableString;

namespace Swarm.Results;

/// <summary>The rules as they hold for a match: ticks are load that must be made, and a stream that fell silent is not whole.</summary>
internal static class RealtimeRule
{
    private const double ShareThatMayBeSkipped = 0.01;

    /// <summary>Rule 4. Ticks that a job missed while it awaited the backend are only counted: the wait has figures of its own.</summary>
    public static IEnumerable<Notice> OfTicks(RunTotals run) =>
        from row in OperationSet.Together(run.Operations.Measured.Where(operation => operation.Kind == OperationKind.Tick))
        let skipped = row.Totals.Ticks?.Skipped ?? 0
        let due = row.Totals.TicksDue()
        where skipped > due * ShareThatMayBeSkipped
        select new Notice(
            NoticeKind.Invalid,
            Invariant($"Swarm was too late for {skipped:N0} of the {due:N0} ticks of \"{row.Name}\" ({100.0 * skipped / due:0.#}%), ")
            + "so the backend got less than the load that was asked for. Do less work in a tick, lower the load, or add cores or agents.");

    /// <summary>
    /// Rule 6. No later number shows that the last updates were lost, so a limit on loss cannot hold by leaving them out.
    /// </summary>
    public static ThresholdResult Judge(Threshold threshold, ThresholdResult result, RunTotals run)
    {
        if (threshold is not { Figure: Figure.Lost, IsUpperBound: true } || result.Status != ThresholdStatus.Held
            || run.Operations.Find(result.Subject, threshold.Scenario) is not { Sequence: { Overdue: > 0 and var overdue } } totals)
        {
            return result;
        }

        totals.Sequence += new SequenceCounts { Missing = overdue };
        return threshold.Measure(totals, run.MeasuredSeconds) is { } withTail && !threshold.Holds(withTail)
            ? result with
            {
                Status = ThresholdStatus.Broken,
                Detail = Invariant($"{result.Detail}, but then the updates stopped: about {overdue:N0} more were due and never came"),
            }
            : result;
    }
}

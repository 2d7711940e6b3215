namespace Swarm.Results;

/// <summary>
/// Decides which failures the user has allowed: by an error threshold that held, and that has room for what it did not see.
/// </summary>
internal sealed class FailureAllowance(RunTotals run, IEnumerable<(Threshold Threshold, ThresholdResult Result)> thresholds)
{
    private readonly List<Threshold> _held = [.. thresholds
        .Where(judged => judged is { Threshold.AllowsErrors: true, Result.Status: ThresholdStatus.Held })
        .Select(judged => judged.Threshold)];

    /// <summary>The operation that times how long a looping scenario's broken instances waited to be replaced.</summary>
    public static string BackOffOf(string scenario) => $"{scenario}.BackOff";

    public bool Allows(FailureGroup failure) =>
        failure.Step is not (FailureStep.BeforeRun or FailureStep.TearDown or FailureStep.AfterRun)
        && _held.Exists(threshold => threshold.Covers(failure.Scenario)
            && (failure.Operations.Contains(threshold.Subject) || threshold.Subject == failure.Scenario)
            && HasRoom(threshold, failure));

    private bool HasRoom(Threshold threshold, FailureGroup failure)
    {
        // With the warm-up, which the threshold itself leaves out.
        var totals = OperationSet.Sum(run.Operations.All.Where(operation =>
            operation.Name == threshold.Subject && threshold.Covers(operation.Scenario)));
        if (threshold.Subject == failure.Scenario)
        {
            // Errors that the scenario caught are not among its failed iterations.
            totals.Errors += failure.Step is FailureStep.Run or FailureStep.SetUp ? 0 : run.Failures.All
                .Where(other => other.Scenario == failure.Scenario && other.Step is FailureStep.Call or FailureStep.Idle)
                .Sum(other => other.Count);

            // A backend that is down fails only a few set-ups a second. The iterations that were not tried meanwhile count as well.
            if (failure.Step == FailureStep.SetUp && threshold.Unit == "%" && totals.Times is { Sum: > 0 } times)
            {
                var untried = (long)((run.Operations.Find(BackOffOf(failure.Scenario), failure.Scenario)?.Times?.Sum ?? 0)
                    / times.Sum * times.Count);
                totals.Count += untried;
                totals.Errors += untried;
            }
        }

        // A count for each window says nothing of the whole run.
        return threshold is { WindowSeconds: not null, Unit: "" }
            || (threshold.Measure(totals, run.MeasuredSeconds) is { } errors && threshold.Holds(errors));
    }
}

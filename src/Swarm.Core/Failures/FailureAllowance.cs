using Swarm.Core.Results;
using Swarm.Core.Statistics;
using Swarm.Core.Thresholds;

namespace Swarm.Core.Failures;

/// <summary>Decides which failures the user has allowed, by an error threshold that held.</summary>
internal sealed class FailureAllowance(RunTotals run, IEnumerable<(Threshold Threshold, ThresholdResult Result)> thresholds)
{
    private readonly List<Threshold> _held = [.. thresholds
        .Where(judged => judged is { Threshold: { Figure: Figure.Errors, IsUpperBound: true }, Result.Status: ThresholdStatus.Held })
        .Select(judged => judged.Threshold)];

    public bool Allows(FailureGroup failure) =>
        failure.Step is not (FailureStep.BeforeRun or FailureStep.TearDown or FailureStep.AfterRun)
        && _held.Exists(threshold => (threshold.Scenario ?? failure.Scenario) == failure.Scenario
            && (failure.Operations.Contains(threshold.Subject) || (threshold.Subject == failure.Scenario && CoversAll(threshold, failure))));

    // Errors that the scenario caught are not among its failed iterations, so its threshold must have room for them as well.
    private bool CoversAll(Threshold threshold, FailureGroup failure)
    {
        if (failure.Step is FailureStep.Run or FailureStep.SetUp)
        {
            return true;
        }

        var iterations = run.IterationsOf(operation => operation.Scenario == failure.Scenario && !operation.IsWarmup);
        iterations.Errors += run.Failures.All
            .Where(other => other.Scenario == failure.Scenario && other.Step is FailureStep.Call or FailureStep.Idle)
            .Sum(other => other.Count);
        return threshold.Measure(iterations, run.MeasuredSeconds) is { } errors && threshold.Holds(errors);
    }
}

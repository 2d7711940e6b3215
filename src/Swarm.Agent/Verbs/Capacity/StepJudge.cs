using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>
/// Says whether each step of one search held, and if not, whose limit it met. A run's own verdict is not enough: a step may pass without
/// having held its level, and fail through no fault of the backend.
/// </summary>
internal sealed class StepJudge
{
    private const double ShareThatMayBeCut = 0.02;
    private const double SlowdownOfABusyBackend = 1.5;

    // A backend that is 1% over its limit, which is the finest precision of a search. The times of an idle one drift by less.
    private const double MinQueueGrowth = 0.01;

    private const string AssertsNeverHeld =
        "Asserts failed, and have held at no level, so either the backend's answers or the scenario's expectations are wrong.";

    private double? _unloadedMs;
    private bool _haveAssertsHeld;

    /// <summary>A step as it stands after those that followed it, which may have shown that its asserts can hold.</summary>
    public CapacityStep Reconsider(CapacityStep step) => _haveAssertsHeld && step.Reasons is [AssertsNeverHeld, ..]
        ? step with { Verdict = Verdict.Failed, LimitedBy = CapacityLimit.Backend, Reasons = [.. step.Reasons.Skip(1)] }
        : step;

    public CapacityStep Judge(double level, RunResult result, string folder)
    {
        var named = result.Plan.Named.Select(plan => plan.Name);
        var iterations = result.Operations.Where(operation => operation.Kind == OperationKind.Iteration && named.Contains(operation.Name))
            .ToList();
        var backend = new BackendEvidence(result);
        _haveAssertsHeld |= result.Iterations.Passed > 0 || result.Warmup?.Iterations.Passed > 0;
        var (limit, reason) = LimitOf(result, backend);
        if (limit is null && backend.MeanMs is { } mean)
        {
            _unloadedMs = Math.Min(mean, _unloadedMs ?? mean);
        }

        return new CapacityStep(
            level,
            limit switch
            {
                null => Verdict.Passed,
                CapacityLimit.Unknown => Verdict.Interrupted,
                CapacityLimit.Backend => Verdict.Failed,
                _ => Verdict.Invalid,
            },
            reason is null ? result.Reasons : [reason, .. result.Reasons],
            iterations.Sum(operation => operation.PerSecond),
            iterations.Max(operation => operation.P99Ms),
            result.Health.Max(agent => (double?)agent.MeanCpu),
            folder)
        { LimitedBy = limit };
    }

    private static bool WasCutShort(RunResult result) =>
        result.Plan.Scenarios.Max(plan => plan.Load.Duration) is { } length
        && !(result.StartsEndedSeconds >= (result.Plan.Warmup + (length * (1 - ShareThatMayBeCut))).TotalSeconds);

    private static string Shortfall(RunResult result) =>
        $"It was stopped after {Figures.Seconds(result.StartsEndedSeconds ?? 0)}, before its level had been held for the whole step."
        + string.Concat(result.Warnings.Select(warning => " " + warning));

    private static string Growth(RunResult result) =>
        $"A queue kept growing: each second, iterations took {Figures.Milliseconds(result.QueueGrowth * 1000)} longer.";

    private (CapacityLimit?, string?) LimitOf(RunResult result, BackendEvidence backend)
    {
        var hasPassed = result.Verdict == Verdict.Passed;
        return result switch
        {
            { Verdict: Verdict.Interrupted } => (CapacityLimit.Unknown, null),
            { Verdict: Verdict.Invalid } => (CapacityLimit.Swarm, null),

            // Looping instances on a saturated agent pass, with a warning: they only go slower. More of them would be no more load.
            _ when result.Health.FirstOrDefault(agent => agent.WasOverloaded) is { } busy && !backend.HasErrors =>
                (CapacityLimit.Swarm, $"The agent {busy.Agent} was overloaded, so the figures are its own rather than the backend's."),
            _ when hasPassed && WasCutShort(result) => (CapacityLimit.Scenario, Shortfall(result)),
            _ when hasPassed && result.QueueGrowth < MinQueueGrowth => (null, null),
            _ when !backend.WasReached => (CapacityLimit.Scenario, "No bot connected to a backend or called one."),
            _ => CauseOfBreak(result, backend),
        };
    }

    private (CapacityLimit, string?) CauseOfBreak(RunResult result, BackendEvidence backend)
    {
        var growth = result.QueueGrowth >= MinQueueGrowth ? Growth(result) : null;
        var failures = result.Failures.Where(failure => !failure.Allowed).ToList();
        var broken = result.Thresholds.Where(threshold => threshold.Status == ThresholdStatus.Broken).ToList();

        // The same asserts held on the backend's answers in other iterations, so it is the answers that have changed.
        var haveAssertsFailed = failures.Exists(failure => failure.IsAssert);
        if ((haveAssertsFailed && _haveAssertsHeld) || failures.Exists(backend.Caused) || (backend.HasErrors && broken.Count > 0))
        {
            return (CapacityLimit.Backend, growth);
        }

        // A backend that is at its limit gets slower. If starts queued at a cap while it did not, more instances would have been served.
        var wasCapped = result.Plan.Scenarios.Any(plan => plan.Load is RatePlan { MaxInstances: not null })
            && result.Gauges.Any(gauge => gauge is { Name: GaugeNames.QueuedStarts, Mean: >= 1 });
        if (wasCapped && !(backend.MeanMs > _unloadedMs * SlowdownOfABusyBackend))
        {
            return (CapacityLimit.Swarm, "Starts waited at the cap of --instances, with no sign that the backend got slower. Raise it.");
        }

        var slow = broken.FindAll(threshold => threshold.Unit == "ms");
        if (growth is not null || slow.Exists(threshold => wasCapped || !backend.IsBlamelessFor(threshold)))
        {
            return (CapacityLimit.Backend, growth);
        }

        var own = haveAssertsFailed ? AssertsNeverHeld
            : failures.Count > 0 ? "The scenario's own code failed, and no call or wait did."
            : slow.Count > 0 ? "The time went on the scenario's own pauses and code, not on the backend."
            : broken.Count > 0 ? null
            : result.Thresholds.Any(threshold => threshold.Status == ThresholdStatus.NoData) ? "A threshold had nothing to judge."
            : WasCutShort(result) ? Shortfall(result)
            : null;
        return (own is null ? CapacityLimit.Backend : CapacityLimit.Scenario, own);
    }
}

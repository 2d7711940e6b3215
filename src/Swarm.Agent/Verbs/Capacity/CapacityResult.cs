using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>The content of <c>capacity.json</c>.</summary>
/// <param name="Unit"><c>/s</c> or <c>instances</c>.</param>
/// <param name="Capacity">The highest level that held twice; null if none did.</param>
/// <param name="BrokeAt">The lowest level that did not hold; null if all did.</param>
/// <param name="LimitedBy">What ended the search.</param>
/// <param name="Verdict">Gives the exit code.</param>
/// <param name="Steps">In the order in which they ran.</param>
internal sealed record CapacityResult(
    string Unit, double? Capacity, double? BrokeAt, CapacityLimit LimitedBy, Verdict Verdict, IReadOnlyList<CapacityStep> Steps)
{
    public int FormatVersion { get; init; } = RunResult.CurrentFormatVersion;

    public static CapacityResult Of(CapacityRange range, CapacitySearch search, IReadOnlyList<CapacityStep> steps, bool wasInterrupted)
    {
        var limit = wasInterrupted ? CapacityLimit.Unknown : Limiting(steps, search.Broken)?.Verdict switch
        {
            null => CapacityLimit.Range,
            Verdict.Invalid => CapacityLimit.Swarm,
            _ => CapacityLimit.Backend,
        };
        var verdict = wasInterrupted ? Verdict.Interrupted
            : limit == CapacityLimit.Swarm ? Verdict.Invalid
            : search.Confirmed is null ? Verdict.Failed
            : Verdict.Passed;
        return new CapacityResult(range.IsRate ? "/s" : "instances", search.Confirmed, search.Broken, limit, verdict, steps);
    }

    /// <summary>The step that broke at this level.</summary>
    public static CapacityStep? Limiting(IEnumerable<CapacityStep> steps, double? level) =>
        steps.FirstOrDefault(step => step.Level == level && step.Verdict is Verdict.Failed or Verdict.Invalid);
}

/// <summary>One run of a search.</summary>
/// <param name="Level">Starts per second, or instances.</param>
/// <param name="Verdict">That run's own.</param>
/// <param name="Reasons">Why it did not pass.</param>
/// <param name="PerSecond">Iterations that passed, per second.</param>
/// <param name="P99Ms">Of the slowest scenario's iterations.</param>
/// <param name="Cpu">The busiest agent's, from 0 to 1.</param>
/// <param name="Folder">Inside the search's folder; null if the step was refused.</param>
internal sealed record CapacityStep(
    double Level, Verdict Verdict, IReadOnlyList<string> Reasons, double? PerSecond = null, double? P99Ms = null, double? Cpu = null,
    string? Folder = null)
{
    public static CapacityStep Of(double level, RunResult result, string folder)
    {
        var named = result.Plan.Scenarios.Where(plan => !plan.IsSupporting).Select(plan => plan.Name);
        var iterations = result.Operations.Where(operation => operation.Kind == OperationKind.Iteration && named.Contains(operation.Name))
            .ToList();

        // Looping instances on a saturated agent pass, with a warning: they only go slower. More of them would be no more load.
        var busy = result.Verdict == Verdict.Passed ? result.Health.FirstOrDefault(agent => agent.WasOverloaded) : null;
        return new CapacityStep(
            level,
            busy is null ? result.Verdict : Verdict.Invalid,
            busy is null
                ? result.Reasons
                : [$"The agent {busy.Agent} was overloaded, so its instances made less load than they would have."],
            iterations.Sum(operation => operation.PerSecond),
            iterations.Max(operation => operation.P99Ms),
            result.Health.Max(agent => (double?)agent.MeanCpu),
            folder);
    }
}

/// <summary>What kept a search from going higher.</summary>
internal enum CapacityLimit
{
    /// <summary>The search was interrupted.</summary>
    Unknown,
    Backend,
    Swarm,

    /// <summary>The highest level asked for held.</summary>
    Range,
}

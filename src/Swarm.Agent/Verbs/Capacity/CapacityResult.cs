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
        var limit = wasInterrupted ? CapacityLimit.Unknown : Limiting(steps, search.Broken)?.LimitedBy ?? CapacityLimit.Range;
        var verdict = wasInterrupted ? Verdict.Interrupted
            : limit is CapacityLimit.Swarm or CapacityLimit.Scenario ? Verdict.Invalid
            : search.Confirmed is null ? Verdict.Failed
            : Verdict.Passed;
        return new CapacityResult(range.IsRate ? "/s" : "instances", search.Confirmed, search.Broken, limit, verdict, steps);
    }

    /// <summary>The step that broke at this level.</summary>
    public static CapacityStep? Limiting(IEnumerable<CapacityStep> steps, double? level) =>
        steps.FirstOrDefault(step => step.Level == level && step.Verdict is Verdict.Failed or Verdict.Invalid);
}

using Swarm.Core.Results;

namespace Swarm.Agent.Reports.Comparison;

/// <summary>One operation of one run: its totals, and its course after the warm-up.</summary>
internal sealed record MeasuredOperation(RunResult Run, OperationResult Totals)
{
    public long Successes => Math.Max(0, Totals.Count - Totals.Errors - Totals.Cancelled);

    /// <summary>A figure at each point of the series, given the point's length. The sliver in which a run ends is left out.</summary>
    public IReadOnlyList<double?> Course(Func<SeriesOperation, double, double?> figure) =>
    [
        .. Run.Series.Where(point => point.Second >= Run.Plan.Warmup.TotalSeconds && point.Seconds >= 0.5).Select(point =>
            point.Operations.FirstOrDefault(each => each.Kind == Totals.Kind && each.Name == Totals.Name) is { } found
                ? figure(found, point.Seconds)
                : null),
    ];
}

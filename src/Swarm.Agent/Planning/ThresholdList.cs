using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>
/// Thresholds add up over all sources, so that adding one never drops another. Only a limit on the same figure, in the same direction
/// and over the same window, takes the place of a weaker source's.
/// </summary>
internal static class ThresholdList
{
    /// <param name="layers">Weakest first.</param>
    public static IReadOnlyList<Threshold> Of(IEnumerable<Layer> layers) =>
        layers.Select(layer => layer.Values.List(PlanSettings.Thresholds)).Aggregate((IReadOnlyList<Threshold>)[], Merge);

    public static IReadOnlyList<Threshold> Merge(IEnumerable<Threshold> weaker, IReadOnlyList<Threshold> stronger) =>
        [.. weaker.Where(threshold => !stronger.Select(FigureOf).Contains(FigureOf(threshold))), .. stronger.Distinct()];

    public static IEnumerable<string> ProblemsWith(RunPlan plan)
    {
        var names = plan.Scenarios.Select(scenario => scenario.Name).ToList();
        return
            from threshold in plan.Limits
            where threshold.Scenario is not null && !names.Contains(threshold.Scenario)
            select $"The threshold \"{threshold.Expression}\" is for {threshold.Scenario}, "
                + $"which is not in this run.{Problems.Suggest(threshold.Scenario!, names)}";
    }

    private static object FigureOf(Threshold limit) =>
        (limit.Subject, limit.Figure, limit.Percentile, limit.Unit, limit.Comparison[0], limit.WindowSeconds, limit.Scenario);
}

using Swarm.Results;

namespace Swarm.Reports.Comparison;

/// <summary>One operation of one run: its totals, and its course after the warm-up.</summary>
internal sealed record MeasuredOperation(RunResult Run, OperationResult Totals)
{
    public long Successes => Math.Max(0, Totals.Count - Totals.Errors - Totals.Cancelled);

    /// <summary>Successes per second at each point. Half a success is added, so that a point with none still has a logarithm.</summary>
    public IReadOnlyList<double?> SuccessRates() =>
        [.. Points().Select(point => (double?)((Math.Max(0, point.Cell?.Count - point.Cell?.Errors ?? 0) + 0.5) / point.Seconds))];

    /// <summary>
    /// A time at each point. A point in which nothing ended takes the next one's: what a frozen backend holds up is timed only when it
    /// thaws, and the seconds of the freeze must count as slow.
    /// </summary>
    public IReadOnlyList<double?> Times(Func<SeriesOperation, double?> time)
    {
        double?[] times = [.. Points().Select(point => point.Cell is null ? null : time(point.Cell))];
        for (var at = times.Length - 2; at >= 0; at--)
        {
            times[at] ??= times[at + 1];
        }

        return times;
    }

    /// <summary>Whether nothing ended in some point between two in which something did.</summary>
    public bool FellSilent() => Points().Select(point => point.Cell is { Count: > 0 })
        .SkipWhile(ended => !ended).SkipWhile(ended => ended).Contains(true);

    /// <summary>Whether its course is known and has no such silence.</summary>
    public bool WasSteady() => Points().Count(point => point.Cell is { Count: > 0 }) > 2 && !FellSilent();

    // The sliver in which a run ends is left out.
    private IEnumerable<(SeriesOperation? Cell, double Seconds)> Points() => Run.Series
        .Where(point => point.Second >= Run.Plan.Warmup.TotalSeconds && point.Seconds >= 0.5)
        .Select(point => (point.Operations.FirstOrDefault(each => each.Kind == Totals.Kind && each.Name == Totals.Name), point.Seconds));
}

namespace Swarm.Results;

/// <summary>A <c>BackendBacklog</c> travels as four gauges, so that it is merged, charted and judged like any other.</summary>
internal static class BacklogGauges
{
    private const string Waiting = " waiting";

    public static string[] NamesOf(string backlog)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(backlog);
        return [backlog + Waiting, backlog + " running", backlog + " stuck", backlog + " finished"];
    }

    public static IEnumerable<BacklogResult> Read(IReadOnlyDictionary<string, GaugeTotals> gauges, double seconds)
    {
        foreach (var gauge in gauges.Keys.Where(name => name.EndsWith(Waiting, StringComparison.Ordinal)).Order(StringComparer.Ordinal))
        {
            var name = gauge[..^Waiting.Length];
            var levels = string.IsNullOrWhiteSpace(name) ? [] : Array.ConvertAll(NamesOf(name), Last);
            if (levels is [{ } waiting, { } running, { } stuck, { } finished])
            {
                var perSecond = seconds > 0 ? finished / seconds : 0;
                var toDrain = perSecond > 0 ? (waiting + running) / perSecond : (double?)null;
                yield return new(name, waiting + running + stuck + finished, finished, running, waiting, stuck, perSecond * 60, toDrain);
            }
        }

        long? Last(string gauge) => (long?)gauges.GetValueOrDefault(gauge)?.Last;
    }
}

namespace Swarm.Results;

/// <summary>All that the agents have reported of a run, added up.</summary>
internal sealed class RunTotals(RunPlan plan)
{
    public OperationSet Operations { get; } = new();

    public OrderedDictionary<string, GaugeTotals> Gauges { get; } = [];

    public FailureGroups Failures { get; } = new();

    /// <summary>From the end of the warm-up until the last iteration ended.</summary>
    public double MeasuredSeconds { get; set; }

    /// <summary>From the end of the warm-up until the last iteration could start.</summary>
    public double LoadSeconds { get; set; }

    public RateClock Rates => field ??= new(plan, this);

    public OperationTotals IterationsOf(Func<OperationInterval, bool> include) =>
        OperationSet.Sum(Operations.All.Where(operation => operation.Kind == OperationKind.Iteration && include(operation)));

    public void AddGauges(SecondTotals second, bool underLoad)
    {
        foreach (var (name, level) in second.Gauges)
        {
            var watched = second.Watched.GetValueOrDefault(name);

            // Each agent bounds its own names, but agents may not agree on them.
            if (!Gauges.TryGetValue(name, out var gauge) && (watched is not null || Gauges.Count < 2 * GaugeNames.MaxNames))
            {
                Gauges[name] = gauge = new GaugeTotals { Watched = watched };
            }

            gauge?.Add(level, underLoad);
        }
    }
}

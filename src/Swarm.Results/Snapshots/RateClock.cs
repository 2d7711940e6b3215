namespace Swarm.Results;

/// <summary>
/// Says what each operation's rate is divided by. Looping instances are measured until the last iteration ended. At a set rate that would
/// count the drain: 10 s of starts that each take 5 s end within 10 s too. So the time of the starts counts, stretched by as much as
/// iterations got slower, which is how long a backend that fell behind really took.
/// </summary>
internal sealed class RateClock(RunPlan plan, RunTotals run)
{
    private readonly Dictionary<string, long> _busiestSeconds = [];

    private bool HasDueTimes => plan.Scenarios.All(scenario => scenario.IsSupporting || scenario.Load.HasDueTimes);

    /// <summary>The most that any scenario's iterations at a set rate got slower for each second of the run.</summary>
    public double QueueGrowth => plan.Scenarios.Where(scenario => scenario.Load.HasDueTimes)
        .Select(scenario => run.Operations.Find(scenario.Name, scenario.Name)?.Trend?.Growth() ?? 0)
        .DefaultIfEmpty(0)
        .Max();

    public void Add(SecondTotals second)
    {
        foreach (var (_, name, totals) in OperationSet.Together(HasDueTimes ? second.Operations.Measured : []))
        {
            _busiestSeconds[name] = Math.Max(totals.Successes(), _busiestSeconds.GetValueOrDefault(name));
        }
    }

    public double SecondsOf(string name, OperationTotals totals)
    {
        if (!HasDueTimes || run.LoadSeconds <= 0)
        {
            return run.MeasuredSeconds;
        }

        // A few seconds of starts of long sessions never add up to a steady flow of calls. No rate is above that of its busiest second.
        var spread = totals.Trend is null && _busiestSeconds.GetValueOrDefault(name) is > 0 and var busiest
            ? (totals.PerSecond(static sum => sum.Successes(), seconds: 1) ?? 0) / busiest
            : 0;
        return Math.Min(run.MeasuredSeconds, Math.Max(run.LoadSeconds * (1 + QueueGrowth), spread));
    }
}

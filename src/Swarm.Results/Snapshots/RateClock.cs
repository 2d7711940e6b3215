namespace Swarm.Results;

/// <summary>
/// Says what each operation's rate is divided by. Looping instances are measured until the last iteration ended. At a set rate that would
/// count the drain: 10 s of starts that each take 5 s end within 10 s too. So the time of the starts counts, stretched by as much as
/// iterations got slower, which is how long a backend that fell behind really took.
/// </summary>
internal sealed class RateClock(RunPlan plan, RunTotals run)
{
    private readonly Dictionary<string, long> _busiestSeconds = [];
    private bool _canAllQueue;

    /// <summary>The most that any scenario's iterations at a set rate got slower for each second of the run.</summary>
    public double QueueGrowth { get; private set; }

    /// <summary>Call it whenever the run's operations have changed.</summary>
    public void MeasureQueues()
    {
        var queues = plan.Scenarios
            .Select(one => (one.IsSupporting, Growth: one.Load.QueueGrowthOf(run.Operations.Find(one.Name, one.Name)?.Trend)))
            .ToList();
        QueueGrowth = queues.Max(queue => queue.Growth) ?? 0;
        _canAllQueue = queues.TrueForAll(queue => queue.IsSupporting || queue.Growth is not null);
    }

    public void Add(SecondTotals second)
    {
        foreach (var (_, name, totals) in OperationSet.Together(_canAllQueue ? second.Operations.Measured : []))
        {
            _busiestSeconds[name] = Math.Max(totals.Successes(), _busiestSeconds.GetValueOrDefault(name));
        }
    }

    public double SecondsOf(string name, OperationTotals totals)
    {
        if (!_canAllQueue || run.LoadSeconds <= 0)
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

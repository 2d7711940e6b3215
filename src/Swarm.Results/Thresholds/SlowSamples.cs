namespace Swarm.Results;

/// <summary>
/// Sorts the samples that broke a time limit by what Swarm itself did in their second. Figures over a whole run cannot tell whether a
/// slow sample and a delay of Swarm's came together.
/// </summary>
internal sealed class SlowSamples(Threshold threshold)
{
    private OwnDelays _previous;

    public long All { get; private set; }

    /// <summary>Those that a collection explains: it covers their excess, and half of their time.</summary>
    public long Collected { get; private set; }

    /// <summary>The longest collection that explains any.</summary>
    public double CollectionMs { get; private set; }

    /// <summary>Those that would be slow even if each had met all the worst delays of its second.</summary>
    public long Unexplained { get; private set; }

    /// <summary>Takes the run's seconds, in order.</summary>
    public void Add(SecondTotals second)
    {
        // A sample counts in the second in which it ended, and may have begun in the one before.
        var (before, now) = (_previous, _previous = OwnDelays.Of(second.Health.Values));
        if (second.Operations.Find(threshold.Subject, threshold.Scenario)?.Times is not { } times || !(times.MaxMs > threshold.Limit))
        {
            return;
        }

        var slow = times.CountAbove(threshold.Limit);
        var pause = Math.Max(before.CollectionMs, now.CollectionMs);
        var covered = slow - times.CountAbove(Math.Max(threshold.Limit, Math.Min(threshold.Limit + pause, 2 * pause)));

        // A pause reaches only the samples of its own time, and as many again that queued behind them.
        var reached = (long)Math.Ceiling(times.Count * Math.Min(1, 2 * Math.Max(before.PausedShare, now.PausedShare)));
        All += slow;
        Collected += Math.Min(covered, reached);
        CollectionMs = covered > 0 ? Math.Max(CollectionMs, pause) : CollectionMs;
        Unexplained += times.CountAbove(threshold.Limit + Math.Max(before.WorstMs, now.WorstMs));
    }

    private readonly record struct OwnDelays(double CollectionMs, double PausedShare, double WorstMs)
    {
        public static OwnDelays Of(IEnumerable<HealthSample> agents) => agents.Aggregate(default(OwnDelays), (worst, agent) => new(
            Math.Max(worst.CollectionMs, agent.LongestGcPauseMs),
            Math.Max(worst.PausedShare, agent.Seconds > 0 ? agent.GcPauseMs / 1000 / agent.Seconds : 0),
            Math.Max(
                worst.WorstMs,
                (agent.ThreadDelay.MaxMs ?? 0) + (agent.SchedulerDelay.MaxMs ?? 0) + (agent.Lateness.MaxMs ?? 0) + agent.LongestGcPauseMs
                + (agent.SuspendedSeconds * 1000))));
    }
}

using Swarm.Results;

namespace Swarm;

/// <summary>
/// Work that is queued inside the backend, such as matches. From what a scenario reports of it, results show how far it got, its pace
/// a minute and an estimate of the time to drain. Its four counts are gauges, <c>NAME waiting</c>, <c>NAME running</c>,
/// <c>NAME stuck</c> and <c>NAME finished</c>, and take thresholds. The pace is taken over the whole measured run.
/// </summary>
/// <param name="metrics">The scenario's <see cref="ISwarmAgent.Metrics"/>.</param>
/// <param name="name">What results call it. Backlogs of one name are summed, so let one instance watch each queue.</param>
public sealed class BackendBacklog(IMetrics metrics, string name)
{
    private readonly string[] _gauges = BacklogGauges.NamesOf(name);
    private long[] _levels = new long[4];

    /// <summary>Records the backend's counts as they are now.</summary>
    /// <param name="waiting">Not started.</param>
    /// <param name="running">Under way.</param>
    /// <param name="stuck">Started, and no longer expected to end. The time to drain leaves these out.</param>
    /// <param name="finished">Ended since the run began.</param>
    public void Report(long waiting, long running, long stuck, long finished)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(waiting);
        ArgumentOutOfRangeException.ThrowIfNegative(running);
        ArgumentOutOfRangeException.ThrowIfNegative(stuck);
        ArgumentOutOfRangeException.ThrowIfNegative(finished);
        long[] levels = [waiting, running, stuck, finished];
        for (var i = 0; i < levels.Length; i++)
        {
            metrics.AddToGauge(_gauges[i], levels[i] - _levels[i]);
        }

        _levels = levels;
    }
}

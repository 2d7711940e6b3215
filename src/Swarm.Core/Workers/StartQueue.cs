using Swarm.Core.Instances;
using Swarm.Core.Statistics;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// The starts that are due and wait for a free instance. It is bounded, counts what it drops, and keeps the facts from which the
/// verdict tells who held the instances. Not thread-safe.
/// </summary>
internal sealed class StartQueue(ScenarioRun scenario, Portion portion)
{
    private const double SecondsOfStarts = 10;

    // 24 MB of them.
    private const int MaxStarts = 1_000_000;

    private readonly Queue<(long Iteration, long Due, long QueuedAt)> _starts = new();
    private readonly Gauge _gauge = scenario.Agent.Gauges[GaugeNames.QueuedStarts];
    private double _sizedForRate;
    private long _dropped;
    private long _unmadeAtLastLook;
    private long _longestQueued;
    private InstanceHolders _heldBy;

    public int Count => _starts.Count;

    public long Capacity { get; private set; } = 1;

    /// <summary>The limit that has kept a start from getting an instance, if one has.</summary>
    public InstanceLimit? LimitReached { get; set; }

    public LoadFacts Facts => new(scenario.Name)
    {
        LimitReached = LimitReached,
        LongestQueuedMs = Clock.ToNanoseconds(_longestQueued) / 1e6,
        HeldBy = _heldBy,
    };

    private RunClock Clock => scenario.Agent.Clock;

    public void MakeRoomFor(double rate)
    {
        if (rate > _sizedForRate)
        {
            _sizedForRate = rate;
            Capacity = Math.Clamp(portion.CountBelow((long)Math.Ceiling(rate * SecondsOfStarts)), 1, MaxStarts);
        }
    }

    /// <summary>The caller sees to it that there is room.</summary>
    public void Add(IterationStart start, long now)
    {
        _starts.Enqueue((start.Iteration, start.Due, now));
        _gauge.Add(1);
    }

    public IterationStart? Take()
    {
        if (!_starts.TryDequeue(out var start))
        {
            return null;
        }

        _gauge.Add(-1);
        var queued = Clock.Now - start.QueuedAt;
        _longestQueued = LimitReached is null ? 0 : Math.Max(_longestQueued, queued);
        return new IterationStart(start.Iteration, start.Due, queued);
    }

    /// <summary>Empties it. Starts that have waited no longer than <paramref name="forgiven"/> are not counted as dropped.</summary>
    public void DropAll(long forgiven)
    {
        while (Take() is { } start)
        {
            if (start.Queued > forgiven)
            {
                Drop(1, start.Due);
            }
        }
    }

    /// <summary>
    /// Notes what the workers are busy with, weighted by the starts that have piled up since the last look. So a queue that a freeze
    /// left behind is the backend's, however long the scenario's pauses then keep it from draining.
    /// </summary>
    public void Blame(Worker[] workers)
    {
        var unmade = Count + _dropped;
        var weight = (double)Math.Max(0, unmade - _unmadeAtLastLook) / Math.Max(1, workers.Length);
        _unmadeAtLastLook = unmade;

        var pausing = workers.Count(worker => worker.IsPausing);

        // An item for each core is no queue. It may be the health monitor's probe, which must not be taken for the only worker.
        var runnable = Math.Clamp(ThreadPool.PendingWorkItemCount - Environment.ProcessorCount, 0, workers.Length - pausing);
        _heldBy = _heldBy.Add(new InstanceHolders((workers.Length - pausing - runnable) * weight, pausing * weight, runnable * weight));
    }

    /// <param name="count">How many starts.</param>
    /// <param name="due">A timestamp that tells whether they belong to the warm-up.</param>
    public void Drop(int count, long due)
    {
        if (count > 0)
        {
            _dropped += count;
            scenario.Agent.Statistics.Update(
                scenario.Index, scenario.Iteration, due, count, static (totals, more) => totals.Dropped += more);
        }
    }
}

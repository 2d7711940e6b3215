using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Runs;

/// <summary>Takes a load host through one run, stops it early when the figures or the user say so, and gives the result.</summary>
internal sealed class RunController(RunPlan plan, ILoadHost host) : IRunSink
{
    private readonly Lock _gate = new();
    private readonly Lock _listening = new();
    private readonly RunAggregator _aggregator = new(plan, host.Agents);
    private int _stopped;

    /// <summary>
    /// Raised once for each new snapshot, one at a time, after it has been counted. A slow handler delays later snapshots.
    /// </summary>
    public event Action<IntervalSnapshot>? SnapshotReceived;

    /// <summary>Raised for what is not in any snapshot, and so is needed beside them to rebuild the result.</summary>
    public event Action<Notice>? NoticeReported;

    /// <summary>Raised, like a notice, for each thing that the run's owner has done.</summary>
    public event Action<PlanChange>? ChangeRecorded;

    /// <summary>Raised for each second once every agent has reported it, under the lock on the figures: return at once.</summary>
    public event Action<RunSecond>? SecondEnded
    {
        add => _aggregator.SecondEnded += value;
        remove => _aggregator.SecondEnded -= value;
    }

    /// <summary>Raised just before the agents are told to start the run's clock.</summary>
    public event Action? ClockStarting;

    /// <summary>Gives what the watched backend said in a snapshot's second. It is asked for one at a time, and returns at once.</summary>
    public Func<IntervalSnapshot, BackendReading?>? ReadBackend { get; set; }

    public Task<RunResult> Run() => DedicatedThread.Run(() =>
    {
        host.Attach(this);
        foreach (var phase in Enum.GetValues<RunPhase>())
        {
            if (phase == RunPhase.Load)
            {
                ClockStarting?.Invoke();
            }

            try
            {
                host.Advance(phase).GetAwaiter().GetResult();
            }
            catch (Exception error)
            {
                // The later phases still run, to clean up and to gather what was measured.
                Report(new Notice(NoticeKind.Invalid, $"Swarm itself failed in the phase {phase}: {error.Message}", StopsRun: true));
            }
        }

        return Current();
    });

    /// <summary>The result so far, from any thread.</summary>
    public RunResult Current()
    {
        lock (_gate)
        {
            return _aggregator.Result();
        }
    }

    public void Report(Notice notice) => Tell(notice, () => _aggregator.Report(notice));

    /// <summary>Puts a change into the result. A stop also ends the starts.</summary>
    public void Record(PlanChange change)
    {
        Change(() => _aggregator.Record(change));
        lock (_listening)
        {
            ChangeRecorded?.Invoke(change);
        }
    }

    public void Lose(string agent, string reason) => Tell(RunAggregator.LossOf(agent, reason), () => _aggregator.Lose(agent, reason));

    public void Publish(IntervalSnapshot snapshot)
    {
        lock (_listening)
        {
            if (ReadBackend?.Invoke(snapshot) is { } backend)
            {
                snapshot = snapshot with { Backend = backend };
            }

            var isNew = false;
            Change(() => isNew = _aggregator.Add(snapshot));
            if (isNew)
            {
                SnapshotReceived?.Invoke(snapshot);
            }
        }
    }

    private void Tell(Notice notice, Action change)
    {
        Change(change);
        lock (_listening)
        {
            NoticeReported?.Invoke(notice);
        }
    }

    private void Change(Action change)
    {
        lock (_gate)
        {
            change();
        }

        if (_aggregator.ShouldStop && Interlocked.Exchange(ref _stopped, 1) == 0)
        {
            host.Stop();
        }
    }
}

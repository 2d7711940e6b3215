using Swarm.Abstractions;
using Swarm.Core.Load;
using Swarm.Core.Statistics;
using Swarm.Results;

namespace Swarm.Core.Engine;

/// <summary>
/// Starts iterations on a schedule, however slow the backend is. A start that finds no free instance waits in a bounded backlog and
/// is still timed from when it was due, so a stall shows in every start that it held up.
/// </summary>
internal sealed class RateLoad : ScenarioLoad
{
    private const double BacklogSeconds = 10;
    private const double SecondsPreparedFor = 0.1;

    private readonly Lock _gate = new();
    private readonly Queue<(Start Start, long QueuedAt)> _backlog = new();
    private readonly List<(Worker Worker, TaskCompletionSource<Start?> Next)> _idle = [];
    private readonly IEnumerator<(long Number, TimeSpan Due)> _schedule;
    private readonly long _maxInstances;
    private readonly long _maxBacklog;
    private readonly Gauge _backlogGauge;
    private bool _hasNext;
    private long _workers;
    private long _toSkip;

    public RateLoad(ScenarioRun scenario, Portion portion)
        : base(scenario, portion)
    {
        // The scenarios of a mix by weight take turns in one schedule, so they must share its seed.
        var run = scenario.Agent.Plan;
        var seed = SeededRandom.Derive((ulong)run.Seed, Plan.Share is null ? $"arrivals of {scenario.Name}" : "arrivals");
        _schedule = ArrivalSchedule.Of(Plan, run.Warmup, seed, portion).GetEnumerator();
        _hasNext = _schedule.MoveNext();
        _backlogGauge = scenario.Agent.Gauges[GaugeNames.QueuedStarts];
        _maxInstances = Math.Max(1, portion.CountBelow(Plan.Instances));
        _maxBacklog = Math.Max(1, portion.CountBelow((long)Math.Ceiling(Profile.Peak * BacklogSeconds)));
    }

    public override void Prepare()
    {
        var wanted = Math.Min((long)Math.Ceiling(Profile.LevelAt(TimeSpan.Zero) * SecondsPreparedFor), Plan.Iterations ?? long.MaxValue);
        _workers = _hasNext ? Math.Clamp(Portion.CountBelow(wanted), 1, _maxInstances) : 0;
        for (var count = _workers; count > 0; count--)
        {
            AddWorker();
        }
    }

    public override ValueTask<Start?> NextStart(Worker worker)
    {
        lock (_gate)
        {
            if (TryTake(out var waiting))
            {
                EndIfDrained();
                return new(waiting.Start with { Backlogged = Clock.Now - waiting.QueuedAt });
            }

            if (!WantsInstances)
            {
                return new((Start?)null);
            }

            // The waiter resumes on its own scheduler, never on the thread that completes this.
            var next = new TaskCompletionSource<Start?>(TaskCreationOptions.RunContinuationsAsynchronously);
            _idle.Add((worker, next));
            return new(next.Task);
        }
    }

    public override void Withdraw(Worker worker)
    {
        lock (_gate)
        {
            var index = _idle.FindIndex(idle => idle.Worker == worker);
            if (index >= 0)
            {
                _idle[index].Next.SetResult(null);
                _idle.RemoveAt(index);
            }
        }
    }

    // Instances are made on demand, so one that has broken is replaced only if a start is waiting.
    public override bool TakesReplacement()
    {
        lock (_gate)
        {
            _workers -= _backlog.Count > 0 ? 0 : 1;
            return _backlog.Count > 0;
        }
    }

    public override void Stop()
    {
        lock (_gate)
        {
            // A run that is stopped early may as well have been stopped just before the newest starts were due.
            var forgivenSince = Scenario.Agent.IsStopRequested ? Clock.Now - Clock.ToTicks(TimeSpan.FromSeconds(1)) : long.MaxValue;
            while (TryTake(out var waiting))
            {
                if (waiting.QueuedAt < forgivenSince)
                {
                    Drop(waiting.Start);
                }
            }

            EndStarts(Clock.Now);
            EndIfDrained();
        }
    }

    protected override long Pace(long now)
    {
        lock (_gate)
        {
            for (; _hasNext && Clock.At(_schedule.Current.Due) is var due && due <= now; _hasNext = _schedule.MoveNext())
            {
                Offer(new Start(Plan.FirstIteration + _schedule.Current.Number, due, Backlogged: 0), now);
            }

            if (_hasNext)
            {
                return Clock.At(_schedule.Current.Due);
            }

            // The last start is due before the duration is over. Rates are per second of the whole duration.
            var end = Plan.Iterations is null && Profile.End is { } duration ? Clock.At(duration) : now;
            if (end <= now)
            {
                EndStarts(end);
                EndIfDrained();
            }

            return end;
        }
    }

    protected override void SkipStart(long now)
    {
        lock (_gate)
        {
            // Only the first instances take the place of starts to come. A debt run up in an outage would switch off the load after it.
            _toSkip += TryTake(out _) || Clock.HasStarted ? 0 : 1;
            EndIfDrained();
        }
    }

    private void Offer(Start start, long now)
    {
        if (_toSkip > 0)
        {
            _toSkip--;
        }
        else if (_idle.Count > 0)
        {
            // The instance that ran last is the warmest.
            _idle[^1].Next.SetResult(start);
            _idle.RemoveAt(_idle.Count - 1);
        }
        else if (_backlog.Count >= _maxBacklog)
        {
            Drop(start);
        }
        else
        {
            _backlog.Enqueue((start, now));
            _backlogGauge.Add(1);
            if (SettingUp < _backlog.Count && _workers < _maxInstances)
            {
                _workers++;
                AddWorker();
            }
        }
    }

    private bool TryTake(out (Start Start, long QueuedAt) waiting)
    {
        if (!_backlog.TryDequeue(out waiting))
        {
            return false;
        }

        _backlogGauge.Add(-1);
        return true;
    }

    private void EndIfDrained()
    {
        if (HaveStartsEnded && _backlog.Count == 0)
        {
            EndInstances();
            _idle.ForEach(idle => idle.Next.SetResult(null));
            _idle.Clear();
        }
    }

    private void Drop(Start start) =>
        Scenario.Agent.Statistics.Update(Scenario.Index, Scenario.Iteration, start.Due, 0, static (totals, _) => totals.Dropped++);
}

using Swarm.Abstractions;
using Swarm.Core.Instances;
using Swarm.Core.Load;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// Starts iterations on a schedule, however slow the backend is. A start that finds no free instance is queued and is still timed from
/// when it was due, so a stall shows in every start that it held up.
/// </summary>
internal sealed class RateLoad : ScenarioLoad
{
    private const double SecondsPreparedFor = 0.1;
    private const int MaxPrepared = 1000;

    // While this much work waits for a thread, more instances would only add to it.
    private const int MaxPendingWork = 1000;

    // Workers need the lock too, so a rate that is too high for this machine must not keep it.
    private const int MaxStartsInATick = 10_000;

    private static readonly TimeSpan LookPeriod = TimeSpan.FromMilliseconds(100);

    private readonly Lock _gate = new();
    private readonly List<(Worker Worker, TaskCompletionSource<IterationStart?> Next)> _idle = [];
    private readonly StartQueue _queue;
    private readonly ArrivalSchedule _schedule;
    private readonly InstanceLimit? _cap;

    // New workers that have yet to ask for a start. One that is through SetUp but has not asked must not be made a second time.
    private readonly HashSet<Worker> _arriving = [];
    private long _workers;
    private long _toSkip;
    private long _nextLook;
    private bool _isOverflowing;

    public RateLoad(ScenarioRun scenario, RatePlan plan, Portion portion)
        : base(scenario, portion, LoadUnit.StartsPerSecond)
    {
        // The scenarios of a mix by weight take turns in one schedule, so they must share its seed.
        var seed = SeededRandom.Derive((ulong)scenario.Agent.Plan.Seed, plan.Share is null ? $"arrivals of {scenario.Name}" : "arrivals");
        _schedule = new ArrivalSchedule(plan, Timeline, seed, portion);
        _queue = new StartQueue(scenario, portion);
        _queue.MakeRoomFor(plan.Shape.Peak);
        _cap = plan.MaxInstances is { } most ? new((int)Math.Max(1, portion.CountBelow(most)), InstanceLimitSource.Plan) : null;
    }

    public override LoadFacts Facts
    {
        get
        {
            lock (_gate)
            {
                return _queue.Facts;
            }
        }
    }

    // The first instance is always allowed, or another scenario of a mix could take all the room.
    private long Room => _cap?.Count - _workers ?? Math.Max(Scenario.Agent.Room.Free, 1 - _workers);

    public override ValueTask<IterationStart?> NextStart(Worker worker)
    {
        lock (_gate)
        {
            _arriving.Remove(worker);
            if (_queue.Take() is { } start)
            {
                EndIfDrained();
                return new(start);
            }

            if (!WantsInstances)
            {
                return new((IterationStart?)null);
            }

            // The waiter resumes on its own scheduler, never on the thread that completes this.
            var next = new TaskCompletionSource<IterationStart?>(TaskCreationOptions.RunContinuationsAsynchronously);
            _idle.Add((worker, next));
            return new(next.Task);
        }
    }

    public override void Withdraw(Worker worker)
    {
        lock (_gate)
        {
            _arriving.Remove(worker);
            var index = _idle.FindIndex(idle => idle.Worker == worker);
            if (index >= 0)
            {
                _idle[index].Next.SetResult(null);
                _idle.RemoveAt(index);
            }
        }
    }

    public override void OnSetUpEnded(Worker worker, Outcome outcome, bool first)
    {
        if (outcome != Outcome.Ok || worker.Instance?.IsBroken == true)
        {
            lock (_gate)
            {
                _arriving.Remove(worker);
            }
        }

        base.OnSetUpEnded(worker, outcome, first);
    }

    // Instances are made on demand, so one that has broken is replaced only if a start is waiting.
    public override bool TakesReplacement()
    {
        lock (_gate)
        {
            _workers -= _queue.Count > 0 ? 0 : 1;
            return _queue.Count > 0;
        }
    }

    public override void Stop()
    {
        lock (_gate)
        {
            // A run that is stopped early may as well have been stopped just before the newest starts were due.
            _queue.Blame(Workers());
            _queue.DropAll(forgiven: Scenario.Agent.IsStopRequested ? Clock.ToTicks(TimeSpan.FromSeconds(1)) : -1);
            EndStarts(Clock.Now);
            EndIfDrained();
        }
    }

    protected override void AddFirstWorkers()
    {
        var wanted = (long)Math.Ceiling(Timeline.SlopeFrom(TimeSpan.Zero).From * SecondsPreparedFor);
        var iterations = Timeline.Warmup == TimeSpan.Zero ? Plan.Iterations ?? int.MaxValue : int.MaxValue;
        if (Portion.CountBelow(iterations) > 0)
        {
            AddWorkers(Math.Clamp(Portion.CountBelow(Math.Min(wanted, iterations)), 1, Math.Min(Room, _cap?.Count ?? MaxPrepared)));
        }
    }

    protected override long Pace(long now)
    {
        lock (_gate)
        {
            _isOverflowing &= _queue.Count > _queue.Capacity / 2;
            OfferDueStarts(now);

            if (_schedule.EndedAt is not { } end)
            {
                return TimestampOf(_schedule.Next);
            }

            EndStarts(Clock.At(end));
            EndIfDrained();
            return now;
        }
    }

    protected override long Tend(long now)
    {
        lock (_gate)
        {
            long wanted = _queue.Count - _arriving.Count;

            // Once starts are being dropped the rate is out of reach, and more instances would only take memory.
            if (wanted > 0 && !_isOverflowing)
            {
                wanted -= AddWorkers(Math.Min(Math.Min(wanted, Room), MaxPendingWork - ThreadPool.PendingWorkItemCount));
            }

            if (wanted > 0 && Room <= 0)
            {
                _queue.LimitReached ??= _cap ?? Scenario.Agent.Room.Limit;
            }

            if (now >= _nextLook && (_isOverflowing || _queue.LimitReached is not null))
            {
                _nextLook = now + Clock.ToTicks(LookPeriod);
                _queue.Blame(Workers());
            }

            return _queue.Count > 0 ? now + Clock.ToTicks(ShortestPause) : long.MaxValue;
        }
    }

    protected override void OnReshaped(TimeSpan from) => _schedule.OnReplaced(from);

    protected override void SkipStart(long now)
    {
        lock (_gate)
        {
            // Before the clock starts nothing is queued, so a failed SetUp takes the place of a start to come. Later it does not:
            // the many that fail in an outage would cancel as many starts after it.
            _toSkip += _queue.Take() is not null || Clock.HasStarted ? 0 : 1;
            EndIfDrained();
        }
    }

    // Drops are counted together, so that even a rate far beyond this machine ends on time.
    private void OfferDueStarts(long now)
    {
        var elapsed = Clock.ElapsedAt(now);
        var (droppedInWarmup, droppedAfter) = (0, 0);
        _queue.MakeRoomFor(_schedule.Rate);
        for (var taken = 0; taken < MaxStartsInATick && _schedule.TryTake(elapsed, out var number, out var due); taken++)
        {
            if (_queue.Count < _queue.Capacity)
            {
                Offer(new IterationStart(Plan.FirstIteration + number, Clock.At(due), Queued: 0), now);
            }
            else
            {
                (due < Timeline.Warmup ? ref droppedInWarmup : ref droppedAfter)++;
                _isOverflowing = true;
            }
        }

        _queue.Drop(droppedInWarmup, Clock.At(TimeSpan.Zero));
        _queue.Drop(droppedAfter, Clock.At(Timeline.Warmup));
    }

    private void Offer(IterationStart start, long now)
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
        else
        {
            _queue.Add(start, now);
        }
    }

    /// <returns>How many it added: none if <paramref name="count"/> is negative.</returns>
    private long AddWorkers(long count)
    {
        var added = 0L;
        for (; added < count; added++, _workers++)
        {
            lock (_gate)
            {
                _arriving.Add(AddWorker());
            }
        }

        return added;
    }

    private void EndIfDrained()
    {
        if (HaveStartsEnded && _queue.Count == 0)
        {
            EndInstances();
            _idle.ForEach(idle => idle.Next.SetResult(null));
            _idle.Clear();
        }
    }
}

using Swarm.Core.Blackboard;
using Swarm.Core.Instances;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// One agent's hand of a set number of iterations, which it draws from a counter on the cluster's blackboard as its instances come free.
/// Slow iterations are drawn one by one. Quick ones are drawn a moment ahead, so that no instance waits for the silo, unless they
/// need partners. Thread-safe.
/// </summary>
internal sealed class SharedIterations
{
    // It draws a window's worth ahead. An iteration that outlasts the window loses at most a twentieth of its time to its own draw.
    private const int RoundTripsInWindow = 20;
    private const int MaxAhead = 100_000;

    // All agents together hold at most one such part of what is left, so they run out together.
    private const int PartsOfRest = 4;

    private static readonly TimeSpan ShortestWindow = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan LookPeriod = TimeSpan.FromMilliseconds(500);

    private readonly Lock _gate = new();
    private readonly Queue<long> _hand = new();
    private readonly Queue<(Worker? Worker, TaskCompletionSource<long?> Number)> _waiting = new();
    private readonly ScenarioLoad _load;
    private readonly Portion _whole;
    private readonly long _firstShared;
    private readonly long _total;
    private long _left;
    private (long Start, long Taken, long TakenBefore) _window;
    private long _drawnAt;
    private long _roundTrip;
    private long _ahead;
    private bool _isDrawing;
    private bool _isClosed;

    /// <param name="load">Is stopped once the hand is empty and the counter has no more.</param>
    /// <param name="portion">This agent's.</param>
    /// <param name="dealt">How many of the plan's first iterations are dealt in turn, since an instance stands ready for each.</param>
    public SharedIterations(ScenarioLoad load, Portion portion, long dealt)
    {
        (_load, _whole) = (load, new Portion(load.Scenario.Plan.Load.Share, Shard.Whole));
        (_firstShared, _total) = (_whole.CountBelow(dealt), _whole.CountBelow(Scenario.Plan.Load.Iterations!.Value));
        (_left, _drawnAt, _window) = (_total - _firstShared, Clock.Now, (Clock.Now, 0, 0));
        for (var (index, count) = (0L, portion.CountBelow(dealt)); index < count; index++)
        {
            _hand.Enqueue(portion.NumberAt(index));
        }
    }

    /// <summary>Whether it has iterations that no other agent can take.</summary>
    public bool HoldsAny => _hand.Count > 0;

    private ScenarioRun Scenario => _load.Scenario;

    private RunClock Clock => Scenario.Agent.Clock;

    /// <summary>The next iteration's number; null if there is none, or if the worker's instance has broken while it waited.</summary>
    /// <param name="worker">Null for a number that is only to be used up.</param>
    public ValueTask<long?> Take(Worker? worker)
    {
        ValueTask<long?> number = default;
        bool isExhausted;
        lock (_gate)
        {
            _window.Taken++;
            if (_hand.TryDequeue(out var held))
            {
                number = new(held);
            }
            else if (!_isClosed)
            {
                var drawn = new TaskCompletionSource<long?>(TaskCreationOptions.RunContinuationsAsynchronously);
                _waiting.Enqueue((worker, drawn));
                number = new(drawn.Task);
            }

            isExhausted = Replenish();
        }

        StopIf(isExhausted);
        return number;
    }

    /// <summary>Reads the counter now and then, so that an agent with no free instance hears when others have emptied it.</summary>
    /// <returns>The timestamp at which to call again.</returns>
    public long Look(long now)
    {
        var period = Clock.ToTicks(LookPeriod);
        lock (_gate)
        {
            if (!_isDrawing && _left > 0 && now >= _drawnAt + period)
            {
                StartDraw();
            }

            return _drawnAt + period > now ? _drawnAt + period : now + period;
        }
    }

    /// <summary>Gives out no more.</summary>
    public void Close()
    {
        lock (_gate)
        {
            (_isClosed, _left) = (true, 0);
            _hand.Clear();
            while (_waiting.TryDequeue(out var waiter))
            {
                waiter.Number.SetResult(null);
            }
        }
    }

    /// <returns>Whether there is nothing left to draw or to give out.</returns>
    private bool Replenish()
    {
        if (!_isDrawing && _left > 0 && (_waiting.Count > 0 || _hand.Count < _ahead / 2))
        {
            StartDraw();
        }

        return !_isClosed && _left == 0 && _hand.Count == 0;
    }

    // Only instances that come back within one window count, so a herd that ends its slow iterations together draws nothing ahead.
    private void StartDraw()
    {
        var now = Clock.Now;
        var window = Math.Max(Clock.ToTicks(ShortestWindow), RoundTripsInWindow * _roundTrip);
        if (now - _window.Start >= window)
        {
            _window = (now, Taken: 0, TakenBefore: (long)((double)_window.Taken * window / (now - _window.Start)));
        }

        var repeats = Math.Clamp(Math.Max(_window.Taken, _window.TakenBefore) - _load.WorkerCount, 0, MaxAhead);

        // An iteration that lay in this hand could be the very partner for which all of this agent's instances wait.
        _ahead = Scenario.Agent.Blackboard.HasMeetings ? 0 : Math.Min(repeats, _left / (PartsOfRest * Scenario.Agent.Options.Shard.Count));
        (_isDrawing, _drawnAt) = (true, now);

        // The draw must take along neither the calling instance's scheduler nor its trace.
        ThreadPool.UnsafeQueueUserWorkItem(
            static draw => _ = draw.Self.Draw(draw.Count),
            (Self: this, Count: Math.Max(0, _waiting.Count + _ahead - _hand.Count)),
            preferLocal: false);
    }

    private async Task Draw(long count)
    {
        try
        {
            var reply = await Scenario.Agent.Blackboard.Store.Send(new AddToCounter($"iterations of {Scenario.Name}", count));
            var end = _firstShared + reply.ThrowIfRefused().Number;
            StopIf(Receive(end - count, Math.Min(end, _total)));
        }
        catch (Exception error)
        {
            Scenario.Agent.Notify(new Notice(
                NoticeKind.Invalid, $"No more iterations of {Scenario.Name} could be drawn. {error.Message}", StopsRun: true));
            _load.Stop();
        }
    }

    private bool Receive(long from, long end)
    {
        lock (_gate)
        {
            if (_isClosed)
            {
                return false;
            }

            (_isDrawing, _left, _roundTrip) = (false, _total - end, Clock.Now - _drawnAt);
            for (var index = from; index < end; index++)
            {
                _hand.Enqueue(_whole.NumberAt(index));
            }

            while (_hand.Count > 0 && _waiting.TryDequeue(out var waiter))
            {
                waiter.Number.SetResult(waiter.Worker?.Instance?.IsBroken == true ? null : _hand.Dequeue());
            }

            return Replenish();
        }
    }

    // Outside the lock, since it signals every instance.
    private void StopIf(bool isExhausted)
    {
        if (isExhausted)
        {
            _load.Stop();
        }
    }
}

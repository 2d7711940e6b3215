namespace Swarm.Bots.Ticks;

/// <summary>The one clock behind the ticks of all bots. Jobs run on the thread pool, so none can hold it up.</summary>
/// <remarks>
/// On the system's clock it has a thread, for as long as anything ticks: .NET's timers follow the kernel's coarse clock, and are up to
/// 4 ms late on Linux. Any other <see cref="TimeProvider"/> drives it through one timer.
/// </remarks>
internal sealed class TickClock(TimeProvider time)
{
    private const int LongestSleepMs = 5000;

    private readonly object _gate = new();
    private readonly DueTicks _due = new();
    private PriorityQueue<ITicking, long> _waiting = new();
    private long _wakesAt = long.MaxValue;
    private int _stopped;
    private bool _hasThread;
    private ITimer? _timer;

    /// <summary>Posts <paramref name="ticking"/> to its inbox, once, at the timestamp <paramref name="due"/>.</summary>
    public void Schedule(ITicking ticking, long due)
    {
        lock (_gate)
        {
            _waiting.Enqueue(ticking, due);
            if (due < _wakesAt)
            {
                _wakesAt = due;
                Wake();
            }
        }
    }

    /// <summary>Notes that something has stopped ticking. With a long period it would otherwise keep its ended bot in memory.</summary>
    public void NoteStopped()
    {
        lock (_gate)
        {
            // Sweeping only when half may have stopped keeps the cost of a stop constant.
            if (++_stopped * 2 >= _waiting.Count)
            {
                (_waiting, _stopped) = (new(_waiting.UnorderedItems.Where(static item => !item.Element.HasStopped)), 0);
            }
        }
    }

    private void Wake()
    {
        if (time != TimeProvider.System)
        {
            _timer ??= time.CreateTimer(_ => OnTimer(), null, Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
            SetTimer();
        }
        else if (_hasThread)
        {
            Monitor.Pulse(_gate);
        }
        else
        {
            _hasThread = true;
            new Thread(RunThread) { IsBackground = true, Name = "Swarm ticks" }.UnsafeStart();
        }
    }

    private void RunThread()
    {
        do
        {
            if (TakeDue())
            {
                _due.Start(evenIfQueued: true);
            }
        }
        while (Sleep());
    }

    private bool Sleep()
    {
        lock (_gate)
        {
            var hadWork = _waiting.Count > 0;
            _wakesAt = NextDue();
            if (UntilWake().TotalMilliseconds is > 0 and var milliseconds)
            {
                Monitor.Wait(_gate, (int)Math.Ceiling(milliseconds));
            }

            // The job that woke it may have stopped since. Without a thread, any job at all must wake the clock.
            _wakesAt = NextDue();
            return _hasThread = hadWork || _waiting.Count > 0;
        }
    }

    private void OnTimer()
    {
        TakeDue();
        _due.HandOverAll();
        lock (_gate)
        {
            _wakesAt = NextDue();
            SetTimer();
        }
    }

    private void SetTimer() =>
        _timer!.Change(_wakesAt == long.MaxValue ? Timeout.InfiniteTimeSpan : UntilWake(), Timeout.InfiniteTimeSpan);

    private long NextDue() => _waiting.TryPeek(out _, out var due) ? due : long.MaxValue;

    private TimeSpan UntilWake() => TimeSpan.FromTicks((long)Math.Clamp(
        Math.Ceiling((double)(_wakesAt - time.GetTimestamp()) * TimeSpan.TicksPerSecond / time.TimestampFrequency),
        0,
        LongestSleepMs * TimeSpan.TicksPerMillisecond));

    private bool TakeDue()
    {
        var now = time.GetTimestamp();
        lock (_gate)
        {
            var before = _waiting.Count;
            while (NextDue() <= now)
            {
                _due.Waiting.Enqueue((_waiting.Dequeue(), _waiting.TryPeek(out var next, out _) ? next : null, now));
            }

            return _waiting.Count < before;
        }
    }
}

namespace Swarm.Core.Timing;

/// <summary>
/// Lets one dedicated thread sleep until a timestamp or until it is woken. Timers will not do: they are several milliseconds late, and
/// never fire if scenarios block the thread pool.
/// </summary>
internal sealed class Sleeper(TimeProvider time)
{
    private const double LongestSleepMs = 60_000;
    private const int OtherClockPollMs = 10;

    private readonly object _gate = new();
    private volatile ITimer? _alarm;
    private bool _woken;

    /// <summary>Ends the present sleep, or else the next.</summary>
    public void Wake()
    {
        lock (_gate)
        {
            // A clock that moves only while all threads sleep must see at once that this one no longer does.
            _alarm?.Dispose();
            _woken = true;
            Monitor.Pulse(_gate);
        }
    }

    /// <summary>May return early, so call it in a loop that checks the clock.</summary>
    public void SleepUntil(long timestamp)
    {
        var now = time.GetTimestamp();
        if (timestamp <= now)
        {
            return;
        }

        var milliseconds = Math.Min(((double)timestamp - now) * 1000 / time.TimestampFrequency, LongestSleepMs);
        if (time == TimeProvider.System)
        {
            Sleep((int)Math.Ceiling(milliseconds));
            return;
        }

        // Another clock wakes the thread through its own timer, and is looked at again now and then in case it moved meanwhile.
        using var alarm = _alarm = time.CreateTimer(
            _ => Wake(), null, TimeSpan.FromMilliseconds(Math.Ceiling(milliseconds)), Timeout.InfiniteTimeSpan);
        Sleep(OtherClockPollMs);
    }

    private void Sleep(int milliseconds)
    {
        lock (_gate)
        {
            if (!_woken)
            {
                Monitor.Wait(_gate, milliseconds);
            }

            _woken = false;
        }
    }
}

namespace Swarm.Cluster.Agents;

/// <summary>
/// The silo's clock as an agent knows it: wrong by at most half of the quickest round trip, whatever the two wall clocks say.
/// </summary>
internal sealed class SharedClock(TimeProvider time, DateTimeOffset read, long readAt)
{
    private const int Readings = 8;

    public DateTimeOffset Now => read + time.GetElapsedTime(readAt);

    /// <summary>What to add to this machine's wall clock.</summary>
    public TimeSpan Offset => Now - time.GetUtcNow();

    public static SharedClock Measure(TimeProvider time, Func<DateTimeOffset> readSilo)
    {
        var (before, read, after) = Enumerable.Range(0, Readings)
            .Select(_ => (Before: time.GetTimestamp(), Read: readSilo(), After: time.GetTimestamp()))
            .MinBy(trip => trip.After - trip.Before);
        return new SharedClock(time, read, before + ((after - before) / 2));
    }

    /// <summary>Blocks until <paramref name="moment"/>, and says how long ago that was.</summary>
    public TimeSpan SleepUntil(DateTimeOffset moment)
    {
        while (moment - Now is var left && left > TimeSpan.Zero)
        {
            Thread.Sleep((int)Math.Ceiling(left.TotalMilliseconds));
        }

        return Now - moment;
    }
}

using System.Diagnostics;

namespace Swarm.Transport.Polling;

/// <summary>
/// Turns the time of day at which the kernel received something into a <see cref="Stopwatch"/> timestamp, which on Linux counts
/// nanoseconds too. If the machine's clock is set meanwhile, the arrival is put later than it was, and never earlier.
/// </summary>
internal static class ArrivalClock
{
    // The two clocks run at one speed, so the distance between them changes only when the time of day is set.
    private const long SmallestStep = 100_000;

    private static long _distance;
    private static long _steppedAt;

    public static long TimestampOf(long seconds, long nanoseconds)
    {
        var (now, distance) = Read();

        // A thread that loses its core between the two readings sees a step that is not there.
        if (IsStep(distance) && IsStep(((now, distance) = Read()).distance))
        {
            Volatile.Write(ref _steppedAt, now);
            Volatile.Write(ref _distance, distance);
        }

        return Math.Min(now, Math.Max((seconds * 1_000_000_000) + nanoseconds - distance, Volatile.Read(ref _steppedAt)));
    }

    private static bool IsStep(long distance) => Math.Abs(distance - Volatile.Read(ref _distance)) > SmallestStep;

    // In this order, a delay between the two readings makes the arrival later.
    private static (long Now, long Distance) Read()
    {
        var timeOfDay = (DateTime.UtcNow.Ticks - DateTime.UnixEpoch.Ticks) * TimeSpan.NanosecondsPerTick;
        var now = Stopwatch.GetTimestamp();
        return (now, timeOfDay - now);
    }
}

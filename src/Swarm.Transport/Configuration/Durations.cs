using System.Globalization;

namespace Swarm.Transport.Configuration;

/// <summary>Converts times for messages and for clocks.</summary>
internal static class Durations
{
    public static string Text(TimeSpan time) => Math.Abs(time.TotalSeconds) >= 1
        ? string.Create(CultureInfo.InvariantCulture, $"{time.TotalSeconds:0.#} s")
        : string.Create(CultureInfo.InvariantCulture, $"{time.TotalMilliseconds:0} ms");

    /// <summary>The timestamp <paramref name="delay"/> after <paramref name="start"/>. It saturates instead of overflowing.</summary>
    public static long After(this TimeProvider time, long start, TimeSpan delay) =>
        start + Math.Min((long)(delay.TotalSeconds * time.TimestampFrequency), long.MaxValue - Math.Max(start, 0));
}

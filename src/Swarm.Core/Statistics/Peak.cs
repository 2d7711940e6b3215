namespace Swarm.Core.Statistics;

/// <summary>Keeps the highest of values that come from several threads.</summary>
internal static class Peak
{
    public static void Raise(ref long peak, long value)
    {
        for (var seen = Volatile.Read(ref peak); value > seen; seen = Volatile.Read(ref peak))
        {
            Interlocked.CompareExchange(ref peak, value, seen);
        }
    }
}

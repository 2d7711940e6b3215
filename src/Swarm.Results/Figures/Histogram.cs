using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// Counts durations in nanoseconds, in buckets whose middle is within 0.4% of any value in them. Merging is exact. One that Swarm
/// has handed out never changes, so any thread may read it.
/// </summary>
/// <remarks>
/// The layout is HdrHistogram's, 128 buckets to each doubling, but a doubling's 1 KiB is allocated only when a sample falls in it. A run
/// keeps one histogram per operation, thread and window, and that library's take over 27 KB each for this range.
/// </remarks>
[JsonConverter(typeof(HistogramJsonConverter))]
public sealed class Histogram
{
    private const int PageBits = 7;
    private const int PageSize = 1 << PageBits;
    private const int RangeBits = 52;
    private const int Pages = RangeBits - PageBits + 1;

    /// <summary>52 days. Longer samples are counted as this.</summary>
    internal const long MaxValue = (1L << RangeBits) - 1;

    private readonly long[]?[] _pages = new long[Pages][];

    internal Histogram()
    {
    }

    /// <summary>How many samples it holds.</summary>
    public long Count { get; private set; }

    /// <summary>Exact, as are <see cref="Max"/> and <see cref="Sum"/>.</summary>
    internal long Min { get; private set; } = long.MaxValue;

    internal long Max { get; private set; }

    internal double Sum { get; private set; }

    /// <summary>The shortest sample, exactly; null without samples.</summary>
    public double? MinMs => Count == 0 ? null : Min / 1e6;

    /// <summary>The longest sample, exactly; null without samples.</summary>
    public double? MaxMs => Count == 0 ? null : Max / 1e6;

    /// <summary>The exact mean; null without samples.</summary>
    public double? MeanMs => Count == 0 ? null : Sum / Count / 1e6;

    /// <summary>Adds one to another that may not exist yet, and gives the sum.</summary>
    internal static Histogram? Merge(Histogram? into, Histogram? from)
    {
        if (from is not null)
        {
            (into ??= new()).Add(from);
        }

        return into;
    }

    internal void Record(long nanoseconds)
    {
        var value = Math.Clamp(nanoseconds, 0, MaxValue);
        Increase(IndexOf(value), 1);
        Include(value, value, value);
    }

    // The walks over all buckets run only a few times a second, so they would stay unoptimized, and hold up the ticks on their core.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal void Add(Histogram? other)
    {
        if (other is not { Count: > 0 })
        {
            return;
        }

        for (var page = 0; page < Pages; page++)
        {
            if (other._pages[page] is { } counts)
            {
                var sums = _pages[page] ??= new long[PageSize];
                for (var slot = 0; slot < PageSize; slot++)
                {
                    sums[slot] += counts[slot];
                }
            }
        }

        Count += other.Count;
        Include(other.Min, other.Max, other.Sum);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal void Add(PackedHistogram other)
    {
        foreach (var (value, count) in other.Buckets)
        {
            Increase(IndexOf(Math.Clamp(value, 0, MaxValue)), count);
        }

        if (other.Buckets.Length > 0)
        {
            Include(other.Min, other.Max, other.Sum);
        }
    }

    /// <summary>The smallest sample that <paramref name="percentile"/> percent of all are at or below; null without samples.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public double? PercentileMs(double percentile)
    {
        // The margin keeps 99% of 100 samples at the 99th, though the product may be a hair above 99.
        var rank = Math.Max(1, (long)Math.Ceiling((percentile / 100 * Count) - 1e-9));
        if (rank >= Count)
        {
            return MaxMs;
        }

        var (index, seen) = (-1, 0L);
        while (seen < rank && NextUsed(ref index) is > 0 and var count)
        {
            seen += count;
        }

        return Math.Clamp(MiddleOf(index), Min, Max) / 1e6;
    }

    /// <summary>The middle of each bucket that has samples, in nanoseconds, in rising order.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public IEnumerable<(long Value, long Count)> Buckets()
    {
        List<(long, long)> buckets = [];
        for (var index = -1; NextUsed(ref index) is > 0 and var count;)
        {
            buckets.Add((MiddleOf(index), count));
        }

        return buckets;
    }

    internal long CountAbove(double milliseconds) =>
        Buckets().Where(bucket => bucket.Value > milliseconds * 1e6).Sum(bucket => bucket.Count);

    internal PackedHistogram Pack() => new(Count == 0 ? 0 : Min, Max, Sum, [.. Buckets()]);

    private static int IndexOf(long value)
    {
        var shift = Math.Max(0, BitOperations.Log2((ulong)value) - PageBits);
        return (shift << PageBits) + (int)(value >> shift);
    }

    private static long MiddleOf(int index)
    {
        var (shift, slot) = ((index >> PageBits) - 1, index & (PageSize - 1));
        return shift < 0 ? slot : ((long)(PageSize + slot) << shift) + ((1L << shift) >> 1);
    }

    /// <summary>Moves on to the next bucket that has samples, and gives their number: 0 after the last.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long NextUsed(ref int index)
    {
        while (++index < Pages * PageSize)
        {
            if (_pages[index >> PageBits] is not { } counts)
            {
                index |= PageSize - 1;
            }
            else if (counts[index & (PageSize - 1)] is > 0 and var count)
            {
                return count;
            }
        }

        return 0;
    }

    private void Increase(int index, long count)
    {
        (_pages[index >> PageBits] ??= new long[PageSize])[index & (PageSize - 1)] += count;
        Count += count;
    }

    private void Include(long min, long max, double sum)
    {
        Min = Math.Min(Min, min);
        Max = Math.Max(Max, max);
        Sum += sum;
    }
}

/// <summary>A histogram's buckets that have samples, for keeping or sending.</summary>
internal sealed record PackedHistogram(long Min, long Max, double Sum, (long Value, long Count)[] Buckets);

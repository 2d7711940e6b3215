using System.Runtime.CompilerServices;
using Swarm.Abstractions;

namespace Swarm.Bots.Updates;

/// <summary>Tells the updates of one sequence apart by their numbers: new, late or seen before.</summary>
internal struct SequenceWindow(NumberRange range, int step)
{
    /// <summary>An update that is this many behind the newest is taken for a duplicate.</summary>
    private const int Remembered = 1024;

    // No stream skips this many. Without a bound, one wild 64-bit number would overflow every sum that it is added to.
    private const long LongestSkip = int.MaxValue;

    private InlineArray16<ulong> _seen;
    private long _newest;
    private long _position;

    public void Begin(long number)
    {
        (_newest, _position, _seen) = (number, 0, default);
        Mark(0, isSeen: true);
    }

    /// <summary>Takes a number, and says what it shows. It is the newest so far if the result has advanced.</summary>
    /// <param name="number">The update's.</param>
    /// <param name="expectedRise">How far the numbers would have risen since the newest, at their pace so far.</param>
    public SequenceCounts Add(long number, double expectedRise)
    {
        double rise = range.Distance(number, _newest);

        // After a long outage, a short number has gone so far round that it seems to lie behind.
        if (rise < 0 && rise + range.Size < 2 * expectedRise)
        {
            rise += Math.Max(1, Math.Round((expectedRise - rise) / range.Size)) * range.Size;
        }

        var places = (long)Math.Min(Math.Round(Math.Abs(rise) / step), LongestSkip);
        return rise > 0 ? Advance(number, Math.Max(1, places), (long)Math.Min(rise, LongestSkip)) : FillIn(places);
    }

    private SequenceCounts Advance(long number, long places, long rise)
    {
        for (var skipped = 1; skipped < Math.Min(places, Remembered); skipped++)
        {
            Mark(_position + places - skipped, isSeen: false);
        }

        (_newest, _position) = (number, _position + places);
        Mark(_position, isSeen: true);
        return new SequenceCounts { Missing = places - 1, Advanced = rise };
    }

    private SequenceCounts FillIn(long behind)
    {
        if (behind >= Remembered || IsSeen(_position - behind))
        {
            return new SequenceCounts { Duplicated = 1 };
        }

        // One from before the first was never missed, so it must not make up for another that was.
        Mark(_position - behind, isSeen: true);
        return new SequenceCounts { Reordered = 1, Missing = behind > _position ? 1 : 0 };
    }

    private readonly bool IsSeen(long position) => (_seen[WordOf(position)] & BitOf(position)) != 0;

    private void Mark(long position, bool isSeen)
    {
        ref var word = ref _seen[WordOf(position)];
        word = isSeen ? word | BitOf(position) : word & ~BitOf(position);
    }

    private static int WordOf(long position) => (int)(position & (Remembered - 1)) / 64;

    private static ulong BitOf(long position) => 1UL << (int)(position & 63);
}

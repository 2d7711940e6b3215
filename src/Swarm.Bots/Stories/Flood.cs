namespace Swarm.Bots.Stories;

/// <summary>Sums up the busy kinds of push and send among recorded steps. A kind is one name, in one direction, of one bot.</summary>
internal static class Flood
{
    private const int MaxKinds = 32;

    /// <summary>Adds the earlier steps of each busy kind to one later step, and marks them as summed up.</summary>
    /// <param name="ring">Holds step n at n modulo its length, which is a power of two.</param>
    /// <param name="first">The number of the oldest step.</param>
    /// <param name="end">The number after the newest.</param>
    /// <param name="keptWhole">So many of the newest steps stay as they are.</param>
    /// <param name="second">The length of a second, in timestamp units.</param>
    /// <returns>Whether any step was marked.</returns>
    public static bool SumUp(RecordedStep[] ring, long first, long end, int keptWhole, long second)
    {
        Span<Kind> kinds = stackalloc Kind[MaxKinds];
        var (known, marked) = (0, false);

        // A slow flood fills the ring too, so "lately" is the time in which the newest steps would fill it.
        var newest = ring[(end - 1) & (ring.Length - 1)].At;
        var fillTime = (newest - ring[Math.Max(first, end - keptWhole) & (ring.Length - 1)].At) * (ring.Length / keptWhole);
        var lately = newest - Math.Max(second, fillTime);
        for (var number = end - 1; number >= first; number--)
        {
            var slot = (int)(number & (ring.Length - 1));
            ref var step = ref ring[slot];
            var index = step.Repeats == 0 ? MaxKinds : IndexOf(kinds[..known], ring, step);
            if (index == MaxKinds)
            {
                continue;
            }

            ref var kind = ref kinds[index];
            if (index == known)
            {
                (kind, known) = (new Kind { Slot = slot }, known + 1);
            }

            // A kind is busy if it has come again lately, or has been summed up before. A rare push between the others is neither.
            kind.Weight += step.Repeats > 1 ? step.Repeats : step.At >= lately ? 1 : 0;
            if (end - number <= keptWhole)
            {
                continue;
            }

            if (kind.HasSummary && kind.Weight > 1)
            {
                AddTo(ref ring[kind.Slot], ref step);
                marked = true;
            }
            else
            {
                (kind.Slot, kind.HasSummary) = (slot, true);
            }
        }

        return marked;
    }

    private static int IndexOf(ReadOnlySpan<Kind> kinds, RecordedStep[] ring, in RecordedStep step)
    {
        var index = 0;
        while (index < kinds.Length && !IsSameKind(ring[kinds[index].Slot], step))
        {
            index++;
        }

        return index;
    }

    private static bool IsSameKind(in RecordedStep one, in RecordedStep other) =>
        one.Kind == other.Kind && one.Name == other.Name && one.Bot == other.Bot;

    private static void AddTo(ref RecordedStep summary, ref RecordedStep earlier)
    {
        summary.Repeats = (int)Math.Min((long)summary.Repeats + earlier.Repeats, int.MaxValue);
        summary.EarlierBytes += earlier.Bytes + earlier.EarlierBytes;
        summary.Took = Math.Max(summary.Took, summary.At - earlier.At + earlier.Took);
        earlier.Repeats = RecordedStep.SummedUp;
    }

    /// <summary>A kind, known by one of its steps: the one that sums it up, once there is one.</summary>
    private struct Kind
    {
        public int Slot;
        public long Weight;
        public bool HasSummary;
    }
}

namespace Swarm.Abstractions;

/// <summary>What the numbers of a tracked stream of updates have shown. They add up over bots, seconds and agents.</summary>
internal readonly record struct SequenceCounts
{
    /// <summary>Numbers that were passed over, whether or not they came later.</summary>
    public long Missing { get; init; }

    /// <summary>Those of the missing that did come later.</summary>
    public long Reordered { get; init; }

    public long Duplicated { get; init; }

    /// <summary>Updates that were due, at the pace so far, in a silence that lasted until the stream's end.</summary>
    public long Overdue { get; init; }

    /// <summary>How far the numbers rose.</summary>
    public long Advanced { get; init; }

    /// <summary>How long the stream was followed, summed over bots.</summary>
    public double Seconds { get; init; }

    /// <summary>What came in that time.</summary>
    public long Bytes { get; init; }

    public static SequenceCounts operator +(in SequenceCounts one, in SequenceCounts other) => new()
    {
        Missing = one.Missing + other.Missing,
        Reordered = one.Reordered + other.Reordered,
        Duplicated = one.Duplicated + other.Duplicated,
        Overdue = one.Overdue + other.Overdue,
        Advanced = one.Advanced + other.Advanced,
        Seconds = one.Seconds + other.Seconds,
        Bytes = one.Bytes + other.Bytes,
    };

    /// <summary>An update may be missed in one window and come in the next, which then has more late arrivals than losses.</summary>
    public long Lost() => Math.Max(0, Missing - Reordered);

    public double? TickRate() => Seconds > 0 ? Advanced / Seconds : null;

    public double? BytesPerSecond() => Seconds > 0 ? Bytes / Seconds : null;
}

namespace Swarm.Bots.Ticks;

/// <summary>When each tick of one job is due, and which are left out when the job falls behind. Times are timestamps.</summary>
/// <param name="first">When tick 0 is due.</param>
/// <param name="period">The time from one to the next. It is no whole number, or 30 a second would drift.</param>
/// <param name="longestCatchUp">How late a tick may be and still run, although a later one is due as well.</param>
internal struct TickSchedule(long first, double period, long longestCatchUp)
{
    /// <summary>The number of the tick that runs next.</summary>
    public long Next { get; private set; }

    /// <summary>Ticks that were due before this are left out like any other, but are not in the numbers given.</summary>
    public long CountedFrom { get; set; } = long.MinValue;

    public readonly double Period => period;

    public readonly long NextDue => first + (long)Math.Round(Next * period);

    /// <summary>Takes the next tick, to run it.</summary>
    public long Take() => Next++;

    /// <summary>Leaves out the ticks that are too late to catch up on, and gives their number.</summary>
    public long SkipOverdue(long now) => Skip(Math.Min(DueBy(now - longestCatchUp), DueBy(now) - 1));

    /// <summary>Folds the ticks that came due while the job awaited into the last of them, and gives the number left out.</summary>
    public long FoldAwaited(long since, long now) =>
        now - since < period ? 0 : Skip(Math.Min((long)Math.Ceiling((now - since) / period), DueBy(now) - 1));

    private readonly long DueBy(long timestamp) => (long)Math.Floor((timestamp - first + 0.5) / period) + 1 - Next;

    private long Skip(long ticks)
    {
        if (ticks <= 0)
        {
            return 0;
        }

        var early = CountedFrom > NextDue ? DueBy(CountedFrom - 1) : 0;
        Next += ticks;
        return Math.Max(0, ticks - early);
    }
}

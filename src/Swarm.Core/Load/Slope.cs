namespace Swarm.Core.Load;

/// <summary>A stretch of time over which a load's level follows a straight line.</summary>
/// <param name="Start">Its first moment.</param>
/// <param name="End">The first moment after it; <see cref="TimeSpan.MaxValue"/> if there is none.</param>
/// <param name="From">The level at its start.</param>
/// <param name="RisePerSecond">Negative as the level falls.</param>
internal readonly record struct Slope(TimeSpan Start, TimeSpan End, double From, double RisePerSecond)
{
    /// <summary>The level summed over the stretch: for a rate, the number of starts.</summary>
    public double Area => (From + LevelAt(End)) / 2 * (End - Start).TotalSeconds;

    public double LevelAt(TimeSpan time) => Math.Max(0, From + (RisePerSecond * (time - Start).TotalSeconds));

    /// <summary>When the level, summed from the start, reaches <paramref name="area"/>.</summary>
    public TimeSpan TimeOf(double area)
    {
        if (area <= 0)
        {
            return Start;
        }

        // Solves From·t + Rise·t²/2 = area, in the form that stays exact as the rise nears 0.
        var level = Math.Sqrt(Math.Max(0, (From * From) + (2 * RisePerSecond * area)));
        return Start + TimeSpan.FromTicks((long)Math.Round(2 * area / (From + level) * TimeSpan.TicksPerSecond));
    }
}

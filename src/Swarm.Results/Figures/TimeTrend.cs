namespace Swarm.Results;

/// <summary>A least-squares line of how long iterations took over when they began. Its sums add up exactly. Not thread-safe.</summary>
internal sealed class TimeTrend
{
    public long Count { get; set; }

    public double SumX { get; set; }

    public double SumY { get; set; }

    public double SumXX { get; set; }

    public double SumXY { get; set; }

    public double SumYY { get; set; }

    public void Record(double beganSeconds, double tookSeconds)
    {
        Count++;
        SumX += beganSeconds;
        SumY += tookSeconds;
        SumXX += beganSeconds * beganSeconds;
        SumXY += beganSeconds * tookSeconds;
        SumYY += tookSeconds * tookSeconds;
    }

    public TimeTrend Add(TimeTrend other)
    {
        Count += other.Count;
        SumX += other.SumX;
        SumY += other.SumY;
        SumXX += other.SumXX;
        SumXY += other.SumXY;
        SumYY += other.SumYY;
        return this;
    }

    /// <summary>
    /// The seconds by which they got slower for each second of the run. It is taken two standard errors low and never below 0, so that
    /// times which only vary show none.
    /// </summary>
    public double Growth()
    {
        var (xx, xy, yy) = (SumXX - (SumX * SumX / Count), SumXY - (SumX * SumY / Count), SumYY - (SumY * SumY / Count));
        if (Count < 3 || !(xx > 0))
        {
            return 0;
        }

        var slope = xy / xx;
        return Math.Max(0, slope - (2 * Math.Sqrt(Math.Max(0, yy - (slope * xy)) / (Count - 2) / xx)));
    }
}

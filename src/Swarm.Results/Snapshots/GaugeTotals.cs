namespace Swarm.Results;

/// <summary>One gauge over some stretch of time, summed over agents.</summary>
internal sealed class GaugeTotals
{
    private double _sum;
    private long _samples;

    /// <summary>Of the ends of seconds under load, as is <see cref="Mean"/>. Every gauge falls to 0 as a run winds down.</summary>
    public long? Min { get; private set; }

    public double? Mean => _samples == 0 ? null : _sum / _samples;

    public long? Max { get; private set; }

    public long? Last { get; private set; }

    public void Add(GaugeLevel level, bool underLoad)
    {
        Max = Math.Max(Max ?? long.MinValue, level.Peak);
        Last = level.Value;
        if (underLoad)
        {
            Min = Math.Min(Min ?? long.MaxValue, level.Value);
            _sum += level.Value;
            _samples++;
        }
    }
}

namespace Swarm.Results;

/// <summary>One gauge over some stretch of time, merged over agents.</summary>
internal sealed class GaugeTotals
{
    private double _sum;
    private long _samples;
    private DateTimeOffset? _setAt;

    /// <summary>Of the ends of seconds under load, as is <see cref="Mean"/>. Every gauge falls to 0 as a run winds down.</summary>
    public double? Min { get; private set; }

    public double? Mean => _samples == 0 ? null : _sum / _samples;

    public double? Max { get; private set; }

    public double? Last { get; private set; }

    /// <summary>The first reading of a watched gauge, which tells its endpoint and unit. Null for any other.</summary>
    public WatchedLevel? Watched { get; init; }

    public void Add(GaugeLevel level, bool underLoad)
    {
        // Once the agent that set it last has finished, only the others' older levels are left.
        if (level.SetAt < _setAt)
        {
            return;
        }

        _setAt = level.SetAt;
        Max = Math.Max(Max ?? double.MinValue, level.Peak);
        Last = level.Value;
        if (underLoad)
        {
            Min = Math.Min(Min ?? double.MaxValue, level.Value);
            _sum += level.Value;
            _samples++;
        }
    }
}

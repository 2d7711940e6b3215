using Swarm.Results;

namespace Swarm.Core.Load;

/// <summary>A plan's level, in instances or starts per second, as a function of the run's clock.</summary>
internal sealed class LoadProfile
{
    private readonly List<Segment> _segments = [];

    public LoadProfile(LoadPlan plan, TimeSpan warmup)
    {
        var level = plan.Rate ?? plan.Instances;

        // A warm-up at the level 0 that a ramp starts from would warm nothing.
        var warmupLevel = level > 0 ? level : plan.Stages.Select(stage => stage.Target).FirstOrDefault(target => target > 0);
        Append(warmup.TotalSeconds, warmupLevel, warmupLevel);
        foreach (var stage in plan.Stages)
        {
            Append(stage.Duration.TotalSeconds, level, stage.Target);
            level = stage.Target;
        }

        Append(double.PositiveInfinity, level, level);
        End = warmup + (plan.Duration
            ?? (plan.Stages.Count > 0 ? TimeSpan.FromTicks(plan.Stages.Sum(stage => stage.Duration.Ticks)) : null));
    }

    /// <summary>When starts end, if time ends them.</summary>
    public TimeSpan? End { get; }

    public double Peak => _segments.Max(segment => Math.Max(segment.From, segment.To));

    public double LevelAt(TimeSpan time)
    {
        var segment = _segments.FindLast(segment => segment.Start <= time.TotalSeconds);
        return segment.From + (segment.Slope * (time.TotalSeconds - segment.Start));
    }

    /// <summary>When the rate, summed over time, passes <paramref name="starts"/>; null if it never does.</summary>
    public TimeSpan? TimeOf(double starts)
    {
        foreach (var segment in _segments)
        {
            var area = segment.From + segment.To == 0 ? 0 : (segment.From + segment.To) / 2 * segment.Length;
            if (starts < area)
            {
                // Solves From·t + Slope·t²/2 = starts, in the form that stays exact as the slope nears 0.
                var rate = Math.Sqrt(Math.Max(0, (segment.From * segment.From) + (2 * segment.Slope * starts)));
                var seconds = segment.Start + (starts == 0 ? 0 : 2 * starts / (segment.From + rate));
                return TimeSpan.FromTicks((long)Math.Round(seconds * TimeSpan.TicksPerSecond));
            }

            starts -= area;
        }

        return null;
    }

    private void Append(double length, double from, double to)
    {
        if (length > 0)
        {
            _segments.Add(new Segment(_segments.Sum(segment => segment.Length), length, from, to));
        }
    }

    private readonly record struct Segment(double Start, double Length, double From, double To)
    {
        public double Slope => (To - From) / Length;
    }
}

using Swarm.Results;

namespace Swarm.Core.Load;

/// <summary>The built-in shape: a level, and any straight ramps from it. The last level is held.</summary>
internal sealed class StraightRamps : ILoadShape
{
    private readonly List<Slope> _slopes = [];

    public StraightRamps(LoadUnit unit, double level, params IReadOnlyList<Stage> stages)
    {
        var start = TimeSpan.Zero;
        foreach (var (duration, target) in stages)
        {
            if (duration > TimeSpan.Zero)
            {
                _slopes.Add(new Slope(start, start + duration, level, (target - level) / duration.TotalSeconds));
            }

            (start, level) = (start + duration, target);
        }

        _slopes.Add(new Slope(start, TimeSpan.MaxValue, level, 0));
        (Unit, Length) = (unit, stages.Count > 0 ? start : null);
    }

    public LoadUnit Unit { get; }

    public TimeSpan? Length { get; }

    public double LevelAt(TimeSpan time) => SlopeAt(time).LevelAt(time);

    public TimeSpan StraightUntil(TimeSpan time) => SlopeAt(time).End;

    private Slope SlopeAt(TimeSpan time) => _slopes.FindLast(slope => slope.Start <= time);
}

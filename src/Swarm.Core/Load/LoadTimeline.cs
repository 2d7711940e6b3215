using Microsoft.Extensions.DependencyInjection;
using Swarm.Results;

namespace Swarm.Core.Load;

/// <summary>
/// A load's level by the run's clock: the warm-up, then the plan's shape, then any levels that it was steered to. Not thread-safe.
/// </summary>
internal sealed class LoadTimeline
{
    private readonly List<(TimeSpan From, CheckedShape Shape)> _shapes = [];

    /// <param name="plan">Gives the shape, and the end.</param>
    /// <param name="unit">What its levels count.</param>
    /// <param name="warmup">Comes first.</param>
    /// <param name="services">Has the user's shapes, keyed by their names.</param>
    public LoadTimeline(LoadPlan plan, LoadUnit unit, TimeSpan warmup, IServiceProvider services)
    {
        (Unit, Warmup, End) = (unit, warmup, warmup + plan.Length);
        _shapes.Add((TimeSpan.Zero, new CheckedShape("of the warm-up", new StraightRamps(unit, plan.Shape.WarmupLevel))));
        _shapes.Add((warmup, plan.Shape switch
        {
            NamedShape named => new CheckedShape(named.Name, services.GetRequiredKeyedService<ILoadShape>(named.Name)),
            StagedShape staged => new CheckedShape("of the plan", new StraightRamps(unit, staged.From, staged.Stages)),
            _ => throw new ArgumentOutOfRangeException(nameof(plan)),
        }));
    }

    public LoadUnit Unit { get; }

    public TimeSpan Warmup { get; }

    /// <summary>When starts end, if time ends them. Steering does not move it.</summary>
    public TimeSpan? End { get; }

    /// <summary>Keeps a level from a time on, in place of whatever was to come.</summary>
    public void Keep(double level, TimeSpan from)
    {
        _shapes.RemoveAll(entry => entry.From >= from);
        _shapes.Add((from, new CheckedShape("that was steered to", new StraightRamps(Unit, level))));
    }

    /// <summary>The line that the level follows from a time before <see cref="End"/>, until it bends or is replaced.</summary>
    /// <exception cref="LoadShapeException">The shape is at fault.</exception>
    public Slope SlopeFrom(TimeSpan time)
    {
        var index = _shapes.FindLastIndex(entry => entry.From <= time);
        var (from, shape) = _shapes[index];
        var limit = End ?? TimeSpan.MaxValue;
        if (index + 1 < _shapes.Count && _shapes[index + 1].From < limit)
        {
            limit = _shapes[index + 1].From;
        }

        var slope = shape.SlopeFrom(time - from, limit - from);
        return slope with { Start = time, End = slope.End + from };
    }
}

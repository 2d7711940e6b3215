using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Core.Load;

/// <summary>Asks a shape on behalf of the planner and the engine. Whatever it does wrong is a <see cref="LoadShapeException"/>.</summary>
internal sealed class CheckedShape(string name, ILoadShape shape)
{
    private const int MaxLooks = 200_000;

    public LoadUnit Unit => Ask(() => shape.Unit) is var unit && Enum.IsDefined(unit)
        ? unit
        : throw Fault($"has the Unit {unit}. Give one of {nameof(LoadUnit)}'s values.");

    public TimeSpan? Length => Ask(() => shape.Length) switch
    {
        { } length when length <= TimeSpan.Zero || length > Quantities.LongestDuration =>
            throw Fault(Invariant($"has the Length {length}. Give more than 0 and at most {Quantities.LongestDuration.Days} days.")),
        var length => length,
    };

    /// <summary>The straight line that the level follows from <paramref name="time"/> on, until <paramref name="limit"/> at most.</summary>
    public Slope SlopeFrom(TimeSpan time, TimeSpan limit)
    {
        var end = Ask(() => shape.StraightUntil(time), time);
        if (end <= time)
        {
            throw Fault($"gave {end} from StraightUntil({time}). It must give a later time.");
        }

        // The second point is halfway, since the level may jump at the end.
        end = end < limit ? end : limit;
        var half = TimeSpan.FromTicks((end - time).Ticks / 2);
        var from = LevelAt(time);
        if (half == TimeSpan.Zero)
        {
            return new Slope(time, end, from, 0);
        }

        // A line along a curve that touches 0 could end below 0. It is tilted about its middle, which keeps its area.
        var middle = LevelAt(time + half);
        from = Math.Min(from, middle * ((end - time) / (end - time - half)));
        return new Slope(time, end, from, (middle - from) / half.TotalSeconds);
    }

    /// <summary>Looks over the shape's first <paramref name="length"/>, so that a fault in it is met before any load is made.</summary>
    public NamedShape Survey(TimeSpan length)
    {
        var (peak, sum, looks) = (0.0, 0.0, 0);
        for (var time = TimeSpan.Zero; time < length; looks++)
        {
            var slope = SlopeFrom(time, length);
            var last = slope.End - TimeSpan.FromTicks(1);
            peak = Math.Max(peak, Math.Max(slope.From, LevelAt(last)));
            sum += slope.Area / (slope.End - time).TotalSeconds;
            time = slope.End > time + (length / MaxLooks) ? slope.End : time + (length / MaxLooks);
        }

        return peak > 0
            ? new NamedShape(name, Rounded(peak), LevelAt(TimeSpan.Zero) is > 0 and var first ? first : Rounded(sum / looks), Length)
            : throw Fault($"is at 0 for all of {Figures.Duration(length)}, so nothing would start. Raise it, or give a longer duration.");
    }

    // The look just before a ramp's end falls a hair short of its target.
    private static double Rounded(double level) => level < 1 ? level : Math.Round(level, 3);

    private double LevelAt(TimeSpan time) => Ask(() => shape.LevelAt(time), time) switch
    {
        >= 0 and <= ShapePlan.HighestLevel and var level => level,
        var level => throw Fault(
            Invariant($"gave the level {level} at {Figures.Duration(time)}. A level is a number from 0 to {ShapePlan.HighestLevel:N0}.")),
    };

    private T Ask<T>(Func<T> question, TimeSpan? time = null)
    {
        try
        {
            return question();
        }
        catch (Exception error)
        {
            throw Fault($"threw {error.GetType().Name}{(time is { } at ? $" at {Figures.Duration(at)}" : "")}: {error.Message}");
        }
    }

    private LoadShapeException Fault(string what) => new($"The load shape {name} {what}");
}

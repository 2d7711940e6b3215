namespace Swarm;

/// <summary>
/// How much load there is at each moment. It must be a pure function of time: every agent of a run asks its own copy, at any times and
/// in any order, and so does the planner before the run. Add one with <c>SwarmApp.AddLoadShape</c>.
/// </summary>
public interface ILoadShape
{
    /// <summary>What its levels count.</summary>
    LoadUnit Unit { get; }

    /// <summary>How long it lasts unless the run is given a duration. With none, which is the default, the run must be given one.</summary>
    TimeSpan? Length => null;

    /// <summary>The level over all agents, from 0 to 10,000,000. A part of an instance counts as a whole one.</summary>
    /// <param name="time">The time since the shape began, which is after any warm-up.</param>
    double LevelAt(TimeSpan time);

    /// <summary>
    /// A time after <paramref name="time"/> up to which the level follows a straight line. The default is the next whole 10 ms, which
    /// suits any curve. A shape that names its corners here is followed exactly, wherever they lie.
    /// </summary>
    TimeSpan StraightUntil(TimeSpan time)
    {
        const long Step = 10 * TimeSpan.TicksPerMillisecond;
        return TimeSpan.FromTicks(((time.Ticks / Step) + 1) * Step);
    }
}

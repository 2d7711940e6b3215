using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Load;

/// <summary>
/// When each iteration is due at a rate: the n-th when the rate, summed over time, reaches n. That follows from the timeline and the
/// seed alone, so every agent agrees on it. It never reads the timeline past the present, which may yet be replaced.
/// </summary>
internal sealed class ArrivalSchedule
{
    // A sum of floating-point areas is a hair off. A start that falls on the very end of a slope belongs to the next.
    private const double RoundingError = 1e-6;

    private readonly RatePlan _plan;
    private readonly LoadTimeline _timeline;
    private readonly Portion _portion;
    private readonly SeededRandom _random;
    private Slope _slope;

    // How much of the summed rate lies between the slope's start and the next iteration.
    private double _ahead;
    private long _number;
    private long _measured;
    private long _taken;

    public ArrivalSchedule(RatePlan plan, LoadTimeline timeline, ulong seed, Portion portion)
    {
        (_plan, _timeline, _portion, _random) = (plan, timeline, portion, new SeededRandom(seed));
        _ahead = plan.Poisson ? Gap() : 0;
    }

    /// <summary>When to call <see cref="TryTake"/> again.</summary>
    public TimeSpan Next => IsNextOnSlope ? _slope.TimeOf(_ahead) : _slope.End;

    /// <summary>The time at which the plan's duration or its count of iterations ended the starts, once one has.</summary>
    public TimeSpan? EndedAt { get; private set; }

    /// <summary>The rate around the latest start.</summary>
    public double Rate => Math.Max(_slope.From, _slope.LevelAt(_slope.End));

    private bool IsNextOnSlope => _ahead < _slope.Area - RoundingError;

    /// <summary>Takes the portion's next start, if it is due by <paramref name="now"/>.</summary>
    /// <exception cref="LoadShapeException">The shape is at fault.</exception>
    public bool TryTake(TimeSpan now, out long number, out TimeSpan due)
    {
        while (EndedAt is null && (due = Next) <= now)
        {
            if (!IsNextOnSlope)
            {
                LeaveSlope();
                continue;
            }

            number = _number++;
            _ahead += Gap();
            if (due >= _timeline.Warmup && ++_measured == _plan.Iterations)
            {
                EndedAt = due;
            }

            if (number == _portion.NumberAt(_taken))
            {
                _taken++;
                return true;
            }
        }

        (number, due) = (0, default);
        return false;
    }

    /// <summary>Hears that the timeline differs from <paramref name="time"/> on, which is no earlier than the last start taken.</summary>
    public void OnReplaced(TimeSpan time) => _slope = time < _slope.End ? _slope with { End = time } : _slope;

    private void LeaveSlope()
    {
        _ahead -= _slope.Area;
        if (_slope.End >= _timeline.End)
        {
            EndedAt = _slope.End;
        }
        else
        {
            _slope = _timeline.SlopeFrom(_slope.End);
        }
    }

    private double Gap() => _plan.Poisson ? -Math.Log(1 - _random.NextDouble()) : 1;
}

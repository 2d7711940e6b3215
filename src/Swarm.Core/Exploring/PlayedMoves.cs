using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>The moves of one iteration so far, and the states that they reached.</summary>
internal sealed class PlayedMoves
{
    public const int MaxSteps = 10_000;

    private readonly List<MoveStep> _steps = [];

    /// <summary>How many calls of <c>Explore</c> have begun.</summary>
    public int Parts { get; set; }

    /// <summary>Null before the first of those.</summary>
    public Cast? Cast { get; set; }

    public int Count { get; private set; }

    /// <summary>Whether a move of the script was not possible, so that the iteration has gone another way than the script's did.</summary>
    public bool HasLeftOut { get; set; }

    /// <summary>How many of the moves a search has learned from.</summary>
    public int Learned { get; set; }

    /// <summary>Each <c>Sometimes</c> that has been reached since then.</summary>
    public List<string> Reached { get; } = [];

    /// <summary>The first <see cref="MaxSteps"/>, for any thread.</summary>
    public MoveStep[] Steps
    {
        get
        {
            lock (_steps)
            {
                return [.. _steps];
            }
        }
    }

    /// <returns>The step's number.</returns>
    public int Add(MoveStep step)
    {
        lock (_steps)
        {
            if (Count < MaxSteps)
            {
                _steps.Add(step);
            }

            return Count++;
        }
    }

    public void End(int number, string outcome)
    {
        lock (_steps)
        {
            if (number < MaxSteps)
            {
                _steps[number] = _steps[number] with { Outcome = outcome };
            }
        }
    }
}

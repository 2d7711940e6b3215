using System.Collections.Concurrent;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>
/// Registered as a service, takes the choice of one scenario's moves out of the hands of chance. Each iteration then gets an instance of
/// its own, so that its moves are all that has happened to its bots.
/// </summary>
/// <param name="Scenario">The scenario's name.</param>
internal sealed record Direction(string Scenario)
{
    /// <summary>The script of the instance with that number; null if it picks its own moves.</summary>
    public Func<int, MoveScript?> ScriptOf { get; init; } = static _ => null;

    /// <summary>How long a move that is not possible yet is waited for, unless there is good reason to expect it.</summary>
    public TimeSpan MoveWait { get; init; } = TimeSpan.FromMilliseconds(250);

    /// <summary>Whether the scripts are guesses, whose moves may well be impossible.</summary>
    public bool IsHurried { get; init; }

    /// <summary>The scripted moves that have been waited for in vain, which no later iteration expects.</summary>
    public ConcurrentDictionary<string, bool> Missed { get; } = new();

    /// <summary>Set for a search.</summary>
    public SearchGuide? Guide { get; init; }

    public Patience? Patience { get; init; }

    /// <summary>Hears every failure, from any thread, with the moves that led to it.</summary>
    public Action<FailureGroup, MoveScript>? Failed { get; init; }
}

using Swarm.Agent.Faults;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>A seed, and delays or holds, under which a scenario has failed, with what one such try gave.</summary>
internal sealed record Suspect(long Seed, IReadOnlyList<MessageDelay> Delays, RunResult Result, FailureGroup Failure, EventLog Events)
{
    /// <summary>The <see cref="Steadiness"/> at which no better case is looked for. Its repro has tries enough for that.</summary>
    public const int Steady = 4;

    public IReadOnlyList<MessageHold> Holds { get; init; } = [];

    /// <summary>In how many of ten tries it failed, counted up to <see cref="Steady"/>; 0 until it has been weighed.</summary>
    public int Steadiness { get; init; }

    /// <summary>Whether it keeps failing, and needs no particular speed to.</summary>
    public bool IsIdeal => Steadiness == Steady && Delays.Count == 0;
}

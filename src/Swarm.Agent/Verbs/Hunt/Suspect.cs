using Swarm.Agent.Faults;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>A seed, and delays or holds, under which a scenario has failed, with what one such try gave.</summary>
internal sealed record Suspect(long Seed, IReadOnlyList<MessageDelay> Delays, RunResult Result, FailureGroup Failure, EventLog Events)
{
    public IReadOnlyList<MessageHold> Holds { get; init; } = [];
}

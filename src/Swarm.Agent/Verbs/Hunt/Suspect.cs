using Swarm.Agent.Faults;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>A seed and some delays under which a scenario has failed, with the result of one such try.</summary>
internal sealed record Suspect(long Seed, IReadOnlyList<MessageDelay> Delays, RunResult Result, FailureGroup Failure);

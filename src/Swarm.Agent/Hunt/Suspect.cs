using Swarm.Agent.Faults;
using Swarm.Core.Failures;

namespace Swarm.Agent.Hunt;

/// <summary>A seed and some delays under which a scenario has failed.</summary>
internal sealed record Suspect(long Seed, IReadOnlyList<MessageDelay> Delays, FailureGroup Failure);

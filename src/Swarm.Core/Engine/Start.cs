namespace Swarm.Core.Engine;

/// <summary>What a load model hands an instance.</summary>
/// <param name="Iteration">The iteration's number.</param>
/// <param name="Due">The timestamp that it is timed from.</param>
/// <param name="Backlogged">At a set rate, how long it waited for a free instance, which is the backend's delay and not Swarm's.</param>
internal readonly record struct Start(long Iteration, long Due, long? Backlogged = null);

namespace Swarm.Core.Workers;

/// <summary>What a load hands an instance.</summary>
/// <param name="Iteration">The iteration's number.</param>
/// <param name="Due">The timestamp that it is timed from.</param>
/// <param name="Queued">For one that was due at a set time, how long it waited for a free instance, which is not lateness.</param>
internal readonly record struct IterationStart(long Iteration, long Due, long? Queued = null);

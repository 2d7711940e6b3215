namespace Swarm.Core.Blackboard;

/// <summary>A wait that found no partner while the run was ending. Whether it has failed is known only once the run has ended.</summary>
/// <param name="Wait">The wait's name.</param>
/// <param name="Place">The mark that the store raises whenever a partner comes.</param>
/// <param name="Deadline">When its whole timeout is used up, on the clock that agents share.</param>
/// <param name="Failure">What the iteration fails with if its partners came late.</param>
internal sealed record MissedPartner(string Wait, string Place, DateTimeOffset Deadline, Exception Failure);

namespace Swarm.Core.Blackboard;

/// <summary>A feed's file on a machine that it was copied to.</summary>
/// <param name="File">The copy's full path.</param>
/// <param name="Name">What the original is called, which all agents that share its rows must agree on.</param>
internal sealed record FeedCopy(string File, string Name);

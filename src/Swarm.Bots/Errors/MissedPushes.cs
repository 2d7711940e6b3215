namespace Swarm.Bots.Errors;

/// <summary>The recent pushes that explain why a wait timed out, for a story to point at.</summary>
/// <param name="EarlierMatch">The last one before the wait that would have matched.</param>
/// <param name="Mismatches">Those that came during the wait.</param>
internal sealed record MissedPushes(object? EarlierMatch, IReadOnlyList<object> Mismatches);

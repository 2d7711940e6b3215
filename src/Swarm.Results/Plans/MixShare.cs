namespace Swarm.Results;

/// <summary>One scenario's part in a mix by weight.</summary>
/// <param name="Weights">Those of the whole mix: each at least 1, and at most 10,000 in total.</param>
/// <param name="Index">Which of them is this scenario's.</param>
public sealed record MixShare(IReadOnlyList<int> Weights, int Index);

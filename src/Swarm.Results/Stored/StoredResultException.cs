namespace Swarm.Results;

/// <summary>A stored result is missing or damaged, or does not belong with the others that were named.</summary>
/// <param name="problems">A sentence or two for each, with the file's name.</param>
public sealed class StoredResultException(params IReadOnlyList<string> problems) : Exception(string.Join('\n', problems))
{
    /// <summary>A sentence or two for each, with the file's name.</summary>
    public IReadOnlyList<string> Problems { get; } = problems;
}

namespace Swarm.Abstractions;

/// <summary>
/// Which of a bot's client libraries use its sockets, and which have their own. Swarm cannot see whose bytes a socket carries, but
/// an answer that came while no socket of the bot was used has come another way. The majority of a library's calls decides.
/// </summary>
internal sealed class LibraryRoutes
{
    // Names with an id in them would otherwise fill the memory.
    private const int MaxLibraries = 64;

    private readonly Dictionary<string, int> _votes = new(StringComparer.Ordinal);

    /// <summary>For each library, how many more of its calls went past the bot's sockets than through them.</summary>
    public KeyValuePair<string, int>[] Votes
    {
        get
        {
            lock (_votes)
            {
                return [.. _votes];
            }
        }
    }

    public void Note(Operation call, bool wentPast)
    {
        var library = LibraryOf(call);
        lock (_votes)
        {
            if (_votes.TryGetValue(library, out var votes) || _votes.Count < MaxLibraries)
            {
                _votes[library] = votes + (wentPast ? 1 : -1);
            }
        }
    }

    public bool HasOwnSockets(Operation push)
    {
        lock (_votes)
        {
            return _votes.GetValueOrDefault(LibraryOf(push)) > 0;
        }
    }

    // Rows are named like lobby/Say.
    private static string LibraryOf(Operation operation) =>
        operation.Name.IndexOf('/', StringComparison.Ordinal) is > 0 and var end ? operation.Name[..end] : operation.Name;
}

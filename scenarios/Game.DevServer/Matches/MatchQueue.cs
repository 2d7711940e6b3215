namespace Game.DevServer.Matches;

/// <summary>One named queue: parties that wait for others, matches that wait for a server, and the servers.</summary>
internal sealed class MatchQueue(string name)
{
    public const int PlayersPerMatch = 4;

    private readonly List<long[]> _parties = [];

    public string Name { get; } = name;

    public LinkedList<long[]> Waiting { get; } = [];

    public HashSet<RunningMatch> Running { get; } = [];

    public List<long> IdleServers { get; } = [];

    public int Finished { get; set; }

    /// <summary>With no server and no player left, nobody can tell the queue from a new one.</summary>
    public bool IsDeserted => _parties.Count + Waiting.Count + Running.Count + IdleServers.Count == 0;

    /// <summary>Returns whether the party and some that have waited longest fill a match exactly. A party is never split.</summary>
    public bool Add(long[] party)
    {
        if (Fill(PlayersPerMatch - party.Length, start: 0) is not { } others)
        {
            _parties.Add(party);
            return false;
        }

        _parties.RemoveAll(others.Contains);
        Waiting.AddLast([.. others.SelectMany(other => other), .. party]);
        return true;
    }

    /// <summary>Takes out the party of this player, unless it is in a match already.</summary>
    public long[] Withdraw(long player)
    {
        var party = _parties.Find(party => party.Contains(player)) ?? [];
        _parties.Remove(party);
        return party;
    }

    private List<long[]>? Fill(int seats, int start)
    {
        if (seats == 0)
        {
            return [];
        }

        for (var i = start; i < _parties.Count; i++)
        {
            if (_parties[i].Length <= seats && Fill(seats - _parties[i].Length, i + 1) is { } rest)
            {
                return [_parties[i], .. rest];
            }
        }

        return null;
    }
}

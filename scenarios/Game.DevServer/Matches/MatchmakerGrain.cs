using Game.DevServer.Accounts;
using Game.DevServer.Pushes;

namespace Game.DevServer.Matches;

internal interface IMatchmakerGrain : IGrainWithIntegerKey
{
    Task Subscribed(long player);

    Task Unsubscribed(long player);

    Task Enqueue(string queue, long[] party);

    Task Schedule(string queue, int matches);

    Task Register(string queue, long server);

    Task Unregister(long server);

    /// <summary>Returns the players to reward.</summary>
    Task<long[]> Finish(long server, long matchId, long winner);

    Task<(int Waiting, int Running, int Stuck, int Finished)> Status(string queue, TimeSpan stuckAfter);
}

/// <summary>Packs parties into matches, and hands each match to an idle dedicated server of its queue.</summary>
[KeepAlive]
internal sealed class MatchmakerGrain(
    Feed<MatchUpdate> players, Feed<HostingUpdate> servers, PlayerIds ids, DevServerOptions options, TimeProvider time)
    : Grain, IMatchmakerGrain
{
    private const int FewWorkers = 20;
    private const int StuckEvery = 50;

    private readonly Dictionary<string, MatchQueue> _queues = [];
    private readonly Dictionary<long, MatchQueue> _queueOf = [];
    private readonly Dictionary<long, RunningMatch> _matchOf = [];
    private long _lastMatchId;
    private int _waiting;

    public Task Subscribed(long player)
    {
        var snapshot = new MatchSnapshot { Match = _matchOf.GetValueOrDefault(player)?.ToMessage() };
        if (snapshot.Match is null && _queueOf.TryGetValue(player, out var queue))
        {
            snapshot.Searching = queue.Name;
        }

        players.Push(player, new() { Snapshot = snapshot });
        return Task.CompletedTask;
    }

    public Task Unsubscribed(long player)
    {
        if (!players.IsSubscribed(player) && _queueOf.TryGetValue(player, out var queue))
        {
            foreach (var member in queue.Withdraw(player))
            {
                _queueOf.Remove(member);
                players.Push(member, new() { Snapshot = new() });
            }

            Dispatch(queue);
        }

        return Task.CompletedTask;
    }

    public Task Enqueue(string queue, long[] party)
    {
        Limits.Range(party.Length, 1, MatchQueue.PlayersPerMatch, "group's size");
        if (party.Any(player => _queueOf.ContainsKey(player) || !players.IsSubscribed(player)))
        {
            throw new RefusedException(StatusCode.FailedPrecondition, "Each player must be subscribed to matches, and in none yet.");
        }

        var entered = WithRoom(queue, matches: 1);
        Array.ForEach(party, player => _queueOf[player] = entered);
        players.Push(party, new() { Searching = queue });
        Add(entered, party);
        return Task.CompletedTask;
    }

    public Task Schedule(string queue, int matches)
    {
        var entered = WithRoom(queue, matches);
        for (var i = 0; i < matches; i++)
        {
            Add(entered, [.. Enumerable.Range(0, MatchQueue.PlayersPerMatch).Select(_ => ids.Next())]);
        }

        return Task.CompletedTask;
    }

    public Task Register(string queue, long server)
    {
        Release(server);
        var joined = _queueOf[server] = QueueNamed(queue);
        joined.IdleServers.Add(server);
        Dispatch(joined);
        return Task.CompletedTask;
    }

    public Task Unregister(long server)
    {
        if (!servers.IsSubscribed(server))
        {
            Release(server);
        }

        return Task.CompletedTask;
    }

    public Task<long[]> Finish(long server, long matchId, long winner)
    {
        var match = _matchOf.GetValueOrDefault(server);
        if (match is null || match.Server != server || match.Id != matchId || !match.Players.Contains(winner))
        {
            throw new RefusedException(StatusCode.FailedPrecondition, "The caller does not host that match, or the winner is not in it.");
        }

        var result = new MatchResult { MatchId = matchId, Winner = winner };
        _matchOf.Remove(server);
        match.Queue.IdleServers.Add(server);
        servers.Push(server, new() { Ended = result });

        // The bottleneck loses the result: the server moves on, but the match stays open.
        var lost = options.StuckMatches && matchId % StuckEvery == 0;
        if (!lost)
        {
            Stop(match);
            Array.ForEach(match.Players, player => _queueOf.Remove(player));
            match.Queue.Finished++;
            players.Push(match.Players, new() { Ended = result });
        }

        Dispatch(match.Queue);
        return Task.FromResult(lost ? [] : match.Players);
    }

    public Task<(int Waiting, int Running, int Stuck, int Finished)> Status(string queue, TimeSpan stuckAfter)
    {
        var found = _queues.GetValueOrDefault(queue) ?? new MatchQueue(queue);
        var stuck = found.Running.Count(match => time.GetElapsedTime(match.StartedAt) > stuckAfter);
        return Task.FromResult((found.Waiting.Count, found.Running.Count - stuck, stuck, found.Finished));
    }

    private MatchQueue QueueNamed(string name) => _queues.GetValueOrDefault(name) ?? (_queues[name] = new MatchQueue(name));

    private MatchQueue WithRoom(string name, int matches) => _waiting + matches <= Limits.QueuedMatches
        ? QueueNamed(name)
        : throw new RefusedException(StatusCode.ResourceExhausted, $"At most {Limits.QueuedMatches} matches can wait for a server.");

    private void Add(MatchQueue queue, long[] party)
    {
        _waiting += queue.Add(party) ? 1 : 0;
        Dispatch(queue);
    }

    private void Dispatch(MatchQueue queue)
    {
        var workers = options.FewMatchWorkers ? FewWorkers : int.MaxValue;
        while (queue is { Waiting.First: { } next, IdleServers: [var server, ..] } && queue.Running.Count < workers)
        {
            queue.Waiting.RemoveFirst();
            queue.IdleServers.RemoveAt(0);
            _waiting--;
            Start(new RunningMatch(++_lastMatchId, queue, server, next.Value, time.GetTimestamp()));
        }

        if (queue.IsDeserted)
        {
            _queues.Remove(queue.Name);
        }
    }

    private void Start(RunningMatch match)
    {
        match.Queue.Running.Add(match);
        _matchOf[match.Server] = match;
        Array.ForEach(match.Players, player => _matchOf[player] = match);

        var message = match.ToMessage();
        servers.Push(match.Server, new() { Assigned = message });
        players.Push(match.Players, new() { Started = message });
    }

    private void Stop(RunningMatch match)
    {
        match.Queue.Running.Remove(match);
        Array.ForEach(match.Players, player => _matchOf.Remove(player));
    }

    // The match of a server that goes away is played again, ahead of the others.
    private void Release(long server)
    {
        if (!_queueOf.Remove(server, out var queue))
        {
            return;
        }

        queue.IdleServers.Remove(server);
        if (_matchOf.Remove(server, out var match))
        {
            Stop(match);
            queue.Waiting.AddFirst(match.Players);
            _waiting++;
            players.Push(match.Players, new() { Searching = queue.Name });
        }

        Dispatch(queue);
    }
}

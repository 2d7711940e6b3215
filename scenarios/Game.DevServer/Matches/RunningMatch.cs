namespace Game.DevServer.Matches;

internal sealed record RunningMatch(long Id, MatchQueue Queue, long Server, long[] Players, long StartedAt)
{
    public Match ToMessage() => new() { Id = Id, Server = Server, Players = { Players.Select(player => (PlayerId)player) } };
}

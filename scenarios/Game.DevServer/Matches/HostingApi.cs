using Game.DevServer.Accounts;
using Game.DevServer.Pushes;
using Game.DevServer.Rewards;

namespace Game.DevServer.Matches;

internal sealed class HostingApi(IGrainFactory grains, Tokens tokens, Feed<HostingUpdate> feed) : HostingService.HostingServiceBase
{
    private readonly IMatchmakerGrain _matchmaker = grains.GetGrain<IMatchmakerGrain>(0);

    public override Task Register(RegisterRequest request, IServerStreamWriter<HostingUpdate> responseStream, ServerCallContext context)
    {
        var (server, queue) = (tokens.Caller(context), Limits.Text(request.Queue, "queue"));
        return feed.Serve(server, responseStream, context, () => _matchmaker.Register(queue, server), () => _matchmaker.Unregister(server));
    }

    public override async Task<ReportResultResponse> ReportResult(MatchResult request, ServerCallContext context)
    {
        long winner = request.Winner;
        var players = await _matchmaker.Finish(tokens.Caller(context), request.MatchId, winner);
        await Task.WhenAll(players.Select(player => grains.GetGrain<IRewardsGrain>(player).MatchEnded(request.MatchId, player == winner)));
        return new();
    }
}

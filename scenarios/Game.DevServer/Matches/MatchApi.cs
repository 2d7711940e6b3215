using Game.DevServer.Accounts;
using Game.DevServer.Groups;
using Game.DevServer.Pushes;

namespace Game.DevServer.Matches;

internal sealed class MatchApi(IGrainFactory grains, Tokens tokens, Feed<MatchUpdate> feed) : MatchService.MatchServiceBase
{
    private readonly IMatchmakerGrain _matchmaker = grains.GetGrain<IMatchmakerGrain>(0);

    public override Task Subscribe(SubscribeRequest request, IServerStreamWriter<MatchUpdate> responseStream, ServerCallContext context)
    {
        var player = tokens.Caller(context);
        return feed.Serve(player, responseStream, context, () => _matchmaker.Subscribed(player), () => _matchmaker.Unsubscribed(player));
    }

    public override async Task<FindMatchResponse> FindMatch(FindMatchRequest request, ServerCallContext context)
    {
        var party = await grains.GetGrain<IGroupsGrain>(0).PartyOf(tokens.Caller(context));
        await _matchmaker.Enqueue(Limits.Text(request.Queue, "queue"), party);
        return new();
    }
}

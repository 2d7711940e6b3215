using Game.DevServer.Accounts;
using Game.DevServer.Pushes;

namespace Game.DevServer.Friends;

internal sealed class FriendsApi(IGrainFactory grains, Tokens tokens, PlayerIds ids, Feed<FriendsUpdate> feed)
    : FriendsService.FriendsServiceBase
{
    public override Task Subscribe(SubscribeRequest request, IServerStreamWriter<FriendsUpdate> responseStream, ServerCallContext context)
    {
        var player = tokens.Caller(context);
        var friends = grains.GetGrain<IFriendsGrain>(player);
        return feed.Serve(player, responseStream, context, friends.Subscribed, friends.Unsubscribed);
    }

    public override async Task<SendFriendRequestResponse> SendFriendRequest(SendFriendRequestRequest request, ServerCallContext context)
    {
        var caller = tokens.Caller(context);
        await grains.GetGrain<IFriendsGrain>(ids.Known(request.Player)).ReceiveRequest(caller);
        return new();
    }

    public override async Task<AcceptFriendRequestResponse> AcceptFriendRequest(
        AcceptFriendRequestRequest request, ServerCallContext context)
    {
        await grains.GetGrain<IFriendsGrain>(tokens.Caller(context)).Accept(request.Player);
        return new();
    }
}

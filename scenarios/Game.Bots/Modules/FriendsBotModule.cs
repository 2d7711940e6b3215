using Grpc.Core;
using static Game.Protocol.FriendsUpdate;

namespace Game.Bots;

public interface IFriendsBotModule : IBotModule
{
    FriendsBotState State { get; }

    StreamSubscription<FriendsUpdate> Subscription { get; }

    /// <summary>Friends see the player as online while this subscription lasts.</summary>
    Task Subscribe();

    Task SendFriendRequest(PlayerId player);

    Task AcceptFriendRequest(PlayerId player);
}

public sealed class FriendsBotState
{
    public IReadOnlyList<Friend> Friends { get; internal set; } = [];

    public IReadOnlyList<PlayerId> IncomingRequests { get; internal set; } = [];

    public bool IsOnline(PlayerId player) => Friends.Any(friend => friend.Player == player && friend.Online);
}

internal sealed class FriendsBotModule(BotRuntime runtime)
    : FeedBotModule<FriendsService.FriendsServiceClient, FriendsUpdate>(runtime), IFriendsBotModule
{
    public FriendsBotState State { get; } = new();

    public async Task SendFriendRequest(PlayerId player) => await Client.SendFriendRequestAsync(new() { Player = player });

    public async Task AcceptFriendRequest(PlayerId player) => await Client.AcceptFriendRequestAsync(new() { Player = player });

    protected override AsyncServerStreamingCall<FriendsUpdate> OpenFeed() => Client.Subscribe(new());

    protected override bool IsSnapshot(FriendsUpdate update) => update.Snapshot is not null;

    protected override void Apply(FriendsUpdate update)
    {
        switch (update.KindCase)
        {
            case KindOneofCase.Snapshot:
                (State.Friends, State.IncomingRequests) = (update.Snapshot.Friends, update.Snapshot.Requests);
                break;
            case KindOneofCase.RequestReceived:
                State.IncomingRequests = [.. State.IncomingRequests, update.RequestReceived];
                break;
            case KindOneofCase.FriendAdded:
                State.IncomingRequests = [.. State.IncomingRequests.Except([update.FriendAdded.Player])];
                Put(update.FriendAdded);
                break;
            case KindOneofCase.PresenceChanged:
                Put(update.PresenceChanged);
                break;
        }
    }

    private void Put(Friend friend) => State.Friends = [.. State.Friends.Where(other => other.Player != friend.Player), friend];
}

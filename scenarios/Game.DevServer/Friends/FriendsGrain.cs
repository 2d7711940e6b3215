using Game.DevServer.Pushes;
using Orleans.Concurrency;

namespace Game.DevServer.Friends;

internal interface IFriendsGrain : IPlayerGrain
{
    Task ReceiveRequest(long from);

    Task Accept(long from);

    Task Befriend(long other);

    Task FriendChanged(long friend);
}

/// <summary>Reentrant, because two friends who come online together call each other.</summary>
[Reentrant]
internal sealed class FriendsGrain(Feed<FriendsUpdate> feed) : PlayerGrain<FriendsUpdate>(feed), IFriendsGrain
{
    private readonly Feed<FriendsUpdate> _presence = feed;
    private readonly HashSet<long> _friends = [];
    private readonly HashSet<long> _requests = [];

    public Task ReceiveRequest(long from)
    {
        if (from == Player || _friends.Contains(from))
        {
            throw new RefusedException(StatusCode.FailedPrecondition, "That player is a friend already, or is the caller.");
        }

        if (_friends.Count + _requests.Count >= Limits.Friends)
        {
            throw new RefusedException(StatusCode.ResourceExhausted, $"That player has {Limits.Friends} friends and requests already.");
        }

        if (_requests.Add(from))
        {
            Push(new() { RequestReceived = from });
        }

        return Task.CompletedTask;
    }

    public async Task Accept(long from)
    {
        if (!_requests.Contains(from))
        {
            throw new RefusedException(StatusCode.NotFound, "That player has sent no friend request.");
        }

        await GrainFactory.GetGrain<IFriendsGrain>(from).Befriend(Player);
        await Befriend(from);
    }

    public Task Befriend(long other)
    {
        if (!_requests.Remove(other) && _friends.Count >= Limits.Friends)
        {
            throw new RefusedException(StatusCode.ResourceExhausted, $"That player has {Limits.Friends} friends already.");
        }

        _friends.Add(other);
        Push(new() { FriendAdded = Describe(other) });
        return Task.CompletedTask;
    }

    public Task FriendChanged(long friend)
    {
        if (_friends.Contains(friend))
        {
            Push(new() { PresenceChanged = Describe(friend) });
        }

        return Task.CompletedTask;
    }

    protected override FriendsUpdate Snapshot() =>
        new() { Snapshot = new() { Friends = { _friends.Select(Describe) }, Requests = { _requests.Select(id => (PlayerId)id) } } };

    protected override Task PresenceChanged() => Task.WhenAll(
        _friends.Where(_presence.IsSubscribed).Select(friend => GrainFactory.GetGrain<IFriendsGrain>(friend).FriendChanged(Player)));

    private Friend Describe(long friend) => new() { Player = friend, Online = _presence.IsSubscribed(friend) };
}

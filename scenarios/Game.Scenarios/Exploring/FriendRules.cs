using System.Collections.Immutable;
using Grpc.Core;

namespace Game.Scenarios.Exploring;

/// <summary>The friends and requests that <c>friends.proto</c> promises. Players go by their ids.</summary>
internal sealed record FriendRules
{
    private ImmutableSortedSet<(long Of, long Friend)> Friends { get; init; } = [];

    private ImmutableSortedSet<(long To, long From)> Requests { get; init; } = [];

    public static string KnownTo(GameClient player) => Text(
        player.Friends.State.Friends.Select(friend => (friend.Player.Value, friend.Online)),
        player.Friends.State.IncomingRequests.Select(from => from.Value));

    public string DueTo(long player, Func<long, bool> isOnline) => Text(
        Friends.Where(pair => pair.Of == player).Select(pair => (pair.Friend, isOnline(pair.Friend))),
        Requests.Where(request => request.To == player).Select(request => request.From));

    public Ruling<FriendRules> Request(long from, long to) =>
        to <= 0 ? new(this, StatusCode.NotFound)
        : from == to || Friends.Contains((from, to)) ? new(this, StatusCode.FailedPrecondition)
        : new(this with { Requests = Requests.Add((to, from)) });

    public Ruling<FriendRules> Accept(long player, long from) => Requests.Contains((player, from))
        ? new(new() { Friends = Friends.Union(BothWays(player, from)), Requests = Requests.Except(BothWays(player, from)) })
        : new(this, StatusCode.NotFound);

    public override string ToString() => $"{string.Join(' ', Friends)}; {string.Join(' ', Requests)}";

    private static (long, long)[] BothWays(long one, long other) => [(one, other), (other, one)];

    private static string Text(IEnumerable<(long Id, bool IsOnline)> friends, IEnumerable<long> requests) =>
        $"friends [{string.Join(", ", friends.Order().Select(friend => $"{friend.Id} {(friend.IsOnline ? "online" : "offline")}"))}], "
        + $"requests [{string.Join(", ", requests.Order())}]";
}

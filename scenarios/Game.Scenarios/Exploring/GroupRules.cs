using System.Collections.Immutable;
using Grpc.Core;

namespace Game.Scenarios.Exploring;

/// <summary>The groups and invites that <c>group.proto</c> promises. Players go by their ids.</summary>
internal sealed record GroupRules
{
    public const int MaxSeats = 100;
    public const int MaxInvites = 16;

    private const int DefaultSeats = 4;

    private ImmutableSortedDictionary<long, Party> Groups { get; init; } = ImmutableSortedDictionary<long, Party>.Empty;

    private ImmutableList<(long To, long Group, long From)> Invites { get; init; } = [];

    public static string KnownTo(GameClient player) => player.Group.State is var state && state.GroupId is { } id
        ? Text(new Party(id, state.Seats, [.. state.Members.Select(member => member.Value)]), InvitesOf(state))
        : Text(null, InvitesOf(state));

    public string DueTo(long player) => Text(GroupOf(player), InvitesTo(player).Select(invite => (invite.Group, invite.From)));

    public Ruling<GroupRules> Create(long player, int seats, long newId) =>
        seats is < 2 or > MaxSeats ? new(this, StatusCode.InvalidArgument)
        : GroupOf(player) is not null ? new(this, StatusCode.FailedPrecondition)
        : new(Seat(player, new Party(newId, seats, [])), Value: Unused(newId));

    public Ruling<GroupRules> Invite(long host, long guest, long replied)
    {
        if (guest <= 0 || guest == host)
        {
            return new(this, guest == host ? StatusCode.InvalidArgument : StatusCode.NotFound);
        }

        var (next, id) = GroupOf(host) is { } own ? (this, own.Id) : (Seat(host, new Party(replied, DefaultSeats, [])), Unused(replied));
        var kept = InvitesTo(guest).Count == MaxInvites ? next.Invites.Remove(InvitesTo(guest)[0]) : next.Invites;
        return new(next with { Invites = kept.Add((guest, id, host)) }, Value: id);
    }

    public Ruling<GroupRules> Accept(long player, long id) =>
        GroupOf(player) is not null ? new(this, StatusCode.FailedPrecondition)
        : !InvitesTo(player).Exists(invite => invite.Group == id) || Groups[id].Members.IsEmpty ? new(this, StatusCode.NotFound)
        : Groups[id].Members.Count >= Groups[id].Seats ? new(this, StatusCode.ResourceExhausted)
        : new(Seat(player, Groups[id]));

    public Ruling<GroupRules> Leave(long player) => GroupOf(player) is { } group
        ? new(this with { Groups = Groups.SetItem(group.Id, group with { Members = group.Members.Remove(player) }) })
        : new(this, StatusCode.FailedPrecondition);

    public Ruling<GroupRules> FindMatch(long player) =>
        new(this, GroupOf(player) is { Members: [var leader, ..] } && leader != player ? StatusCode.PermissionDenied : StatusCode.OK);

    public override string ToString() => $"{string.Join("; ", Groups.Values)} {string.Join(' ', Invites.OrderBy(invite => invite.To))}";

    private static IEnumerable<(long, long)> InvitesOf(GroupBotState state) =>
        state.IncomingInvites.Select(invite => (invite.GroupId, invite.From.Value));

    private static string Text(Party? group, IEnumerable<(long Group, long From)> invites) =>
        $"{group?.ToString() ?? "no group"}, invites [{string.Join(", ", invites.Select(one => $"to {one.Group} from {one.From}"))}]";

    private Party? GroupOf(long player) => Groups.Values.FirstOrDefault(group => group.Members.Contains(player));

    private ImmutableList<(long To, long Group, long From)> InvitesTo(long player) => Invites.FindAll(invite => invite.To == player);

    // Any id will do for a new group, except one that is taken.
    private long Unused(long id) => Groups.ContainsKey(id) ? -1 : id;

    private GroupRules Seat(long player, Party group) => new()
    {
        Groups = Groups.SetItem(group.Id, group with { Members = group.Members.Add(player) }),
        Invites = Invites.RemoveAll(invite => invite.To == player),
    };

    private sealed record Party(long Id, int Seats, ImmutableList<long> Members)
    {
        public override string ToString() => $"group {Id} of {Seats} seats with [{string.Join(", ", Members)}]";
    }
}

using Game.DevServer.Admin;
using Game.DevServer.Pushes;
using Orleans.Concurrency;

namespace Game.DevServer.Groups;

internal interface IGroupsGrain : IGrainWithIntegerKey
{
    Task Subscribed(long player);

    Task Unsubscribed(long player);

    Task<long> Create(long player, int seats);

    Task<long> Invite(long host, long invitee);

    Task Accept(long player, long groupId);

    Task Leave(long player);

    /// <summary>Who goes into matchmaking with this player: the group that they lead, or they alone.</summary>
    Task<long[]> PartyOf(long player);
}

/// <summary>Every group, in one grain, so that each change and its pushes are one turn.</summary>
[Reentrant, KeepAlive]
internal sealed class GroupsGrain(Feed<GroupUpdate> feed, Counters counters, DevServerOptions options, TimeProvider time)
    : Grain, IGroupsGrain
{
    private const int DefaultSeats = 4;

    private readonly Dictionary<long, Member> _members = [];
    private long _lastGroupId;

    public override Task OnActivateAsync(CancellationToken cancellationToken)
    {
        this.RegisterGrainTimer(ForgetOfflinePlayers, Limits.OfflineMemory / 6, Limits.OfflineMemory / 6);
        return Task.CompletedTask;
    }

    public Task Subscribed(long player)
    {
        var member = _members.GetValueOrDefault(player);
        var snapshot = new GroupSnapshot { Group = member?.Party?.ToMessage() };

        // The bug takes it that nobody can have invited a player who has only just logged in.
        if (member is not null && !options.LostPushBug)
        {
            snapshot.Invites.AddRange(member.Invites.Select(invite => invite.Message));
        }

        feed.Push(player, new() { Snapshot = snapshot });
        return Task.CompletedTask;
    }

    public Task Unsubscribed(long player)
    {
        _members.GetValueOrDefault(player)?.LastSeen = time.GetTimestamp();
        return Task.CompletedTask;
    }

    public Task<long> Create(long player, int seats) => Task.FromResult(Found(WithoutGroup(player), seats).Id);

    public Task<long> Invite(long host, long invitee)
    {
        if (host == invitee)
        {
            throw new RefusedException(StatusCode.InvalidArgument, "Players cannot invite themselves.");
        }

        var (inviter, invites) = (MemberOf(host), MemberOf(invitee).Invites);
        if (invites.Count == Limits.PendingInvites)
        {
            invites.RemoveAt(0);
        }

        var party = inviter.Party ?? Found(inviter, DefaultSeats);
        var invite = new Invite { GroupId = party.Id, From = host };
        invites.Add((party, invite));
        feed.Push(invitee, new() { InviteReceived = invite });
        return Task.FromResult(party.Id);
    }

    public async Task Accept(long player, long groupId)
    {
        var member = WithoutGroup(player);
        var party = member.Invites.Find(invite => invite.Party.Id == groupId && invite.Party.Players.Count > 0).Party
            ?? throw new RefusedException(StatusCode.NotFound, "The player has no invite to that group, or the group has broken up.");
        if (party.Players.Count >= party.Seats)
        {
            throw new RefusedException(StatusCode.ResourceExhausted, "The group is full.");
        }

        if (options.LastSeatBug)
        {
            // The bug saves between the check and the seat, and meanwhile another call passes the same check.
            await Task.Delay(TimeSpan.FromMilliseconds(options.RaceWindowMs), time);
        }

        feed.Push(party.Players, new() { InviteAccepted = player });
        Seat(member, party);
    }

    public Task Leave(long player)
    {
        var member = MemberOf(player);
        Unseat(member, member.Party ?? throw new RefusedException(StatusCode.FailedPrecondition, "The player is in no group."));
        return Task.CompletedTask;
    }

    public Task<long[]> PartyOf(long player)
    {
        var players = _members.GetValueOrDefault(player)?.Party?.Players ?? [player];
        return players[0] == player
            ? Task.FromResult(players.ToArray())
            : throw new RefusedException(StatusCode.PermissionDenied, "Only the group's leader can do that.");
    }

    private Party Found(Member founder, int seats)
    {
        var party = new Party(++_lastGroupId, seats);
        Seat(founder, party);
        return party;
    }

    private void Seat(Member member, Party party)
    {
        member.Party = party;
        member.Invites.Clear();
        party.Players.Add(member.Id);
        if (party.Players.Count > party.LargestSize)
        {
            counters.GroupGrew(++party.LargestSize);
        }

        feed.Push(member.Id, new() { Joined = party.ToMessage() });
    }

    private void Unseat(Member member, Party party)
    {
        feed.Push(party.Players, new() { MemberLeft = member.Id });
        party.Players.Remove(member.Id);
        member.Party = null;
    }

    private Member WithoutGroup(long player) => MemberOf(player) is { Party: null } member
        ? member
        : throw new RefusedException(StatusCode.FailedPrecondition, "The player is in a group already. Leave it first.");

    private Member MemberOf(long player)
    {
        var member = _members.GetValueOrDefault(player) ?? (_members[player] = new Member(player));
        member.LastSeen = time.GetTimestamp();
        return member;
    }

    private Task ForgetOfflinePlayers()
    {
        foreach (var (player, member) in _members)
        {
            if (time.GetElapsedTime(member.LastSeen) > Limits.OfflineMemory && !feed.IsSubscribed(player))
            {
                _members.Remove(player);
                if (member.Party is { } party)
                {
                    Unseat(member, party);
                }
            }
        }

        return Task.CompletedTask;
    }
}

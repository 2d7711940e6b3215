using Grpc.Core;
using static Game.Protocol.GroupUpdate;

namespace Game.Bots;

public interface IGroupBotModule : IBotModule
{
    GroupBotState State { get; }

    StreamSubscription<GroupUpdate> Subscription { get; }

    Task Subscribe();

    Task<CreateGroupResponse> CreateGroup(int seats);

    /// <summary>A player without a group gets one of four seats.</summary>
    Task<SendGroupInviteResponse> SendGroupInvite(PlayerId invitee);

    Task AcceptGroupInvite(long groupId);

    Task LeaveGroup();
}

public sealed class GroupBotState
{
    public long? GroupId { get; internal set; }

    /// <summary>0 without a group.</summary>
    public int Seats { get; internal set; }

    /// <summary>In order of joining. The first one leads.</summary>
    public IReadOnlyList<PlayerId> Members { get; internal set; } = [];

    public IReadOnlyList<Invite> IncomingInvites { get; internal set; } = [];
}

internal sealed class GroupBotModule(BotRuntime runtime, IAccountBotModule account)
    : FeedBotModule<GroupService.GroupServiceClient, GroupUpdate>(runtime), IGroupBotModule
{
    private const int MaxInvites = 16;

    public GroupBotState State { get; } = new();

    public async Task<CreateGroupResponse> CreateGroup(int seats) => await Client.CreateGroupAsync(new() { Seats = seats });

    public async Task<SendGroupInviteResponse> SendGroupInvite(PlayerId invitee) =>
        await Client.SendGroupInviteAsync(new() { Invitee = invitee });

    public async Task AcceptGroupInvite(long groupId) => await Client.AcceptGroupInviteAsync(new() { GroupId = groupId });

    public async Task LeaveGroup() => await Client.LeaveGroupAsync(new());

    protected override AsyncServerStreamingCall<GroupUpdate> OpenFeed() => Client.Subscribe(new());

    protected override bool IsSnapshot(GroupUpdate update) => update.Snapshot is not null;

    protected override void Apply(GroupUpdate update)
    {
        switch (update.KindCase)
        {
            case KindOneofCase.Snapshot:
                SetGroup(update.Snapshot.Group);
                State.IncomingInvites = [.. update.Snapshot.Invites];
                break;
            case KindOneofCase.InviteReceived:
                State.IncomingInvites = [.. State.IncomingInvites.TakeLast(MaxInvites - 1), update.InviteReceived];
                break;
            case KindOneofCase.Joined:
                SetGroup(update.Joined);
                State.IncomingInvites = [];
                break;
            case KindOneofCase.InviteAccepted:
                State.Members = [.. State.Members, update.InviteAccepted];
                break;
            case KindOneofCase.MemberLeft when update.MemberLeft == account.PlayerId:
                SetGroup(null);
                break;
            case KindOneofCase.MemberLeft:
                State.Members = [.. State.Members.Except([update.MemberLeft])];
                break;
        }
    }

    private void SetGroup(Group? group) =>
        (State.GroupId, State.Seats, State.Members) = (group?.Id, group?.Seats ?? 0, group is null ? [] : [.. group.Members]);
}

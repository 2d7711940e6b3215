using Game.DevServer.Accounts;
using Game.DevServer.Pushes;

namespace Game.DevServer.Groups;

internal sealed class GroupApi(IGrainFactory grains, Tokens tokens, PlayerIds ids, Feed<GroupUpdate> feed) : GroupService.GroupServiceBase
{
    private readonly IGroupsGrain _groups = grains.GetGrain<IGroupsGrain>(0);

    public override Task Subscribe(SubscribeRequest request, IServerStreamWriter<GroupUpdate> responseStream, ServerCallContext context)
    {
        var player = tokens.Caller(context);
        return feed.Serve(player, responseStream, context, () => _groups.Subscribed(player), () => _groups.Unsubscribed(player));
    }

    public override async Task<CreateGroupResponse> CreateGroup(CreateGroupRequest request, ServerCallContext context) =>
        new() { GroupId = await _groups.Create(tokens.Caller(context), Limits.Range(request.Seats, 2, Limits.GroupSeats, "seats")) };

    public override async Task<SendGroupInviteResponse> SendGroupInvite(SendGroupInviteRequest request, ServerCallContext context) =>
        new() { GroupId = await _groups.Invite(tokens.Caller(context), ids.Known(request.Invitee)) };

    public override async Task<AcceptGroupInviteResponse> AcceptGroupInvite(AcceptGroupInviteRequest request, ServerCallContext context)
    {
        await _groups.Accept(tokens.Caller(context), request.GroupId);
        return new();
    }

    public override async Task<LeaveGroupResponse> LeaveGroup(LeaveGroupRequest request, ServerCallContext context)
    {
        await _groups.Leave(tokens.Caller(context));
        return new();
    }
}

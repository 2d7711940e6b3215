using Grpc.Core;

namespace Game.Scenarios;

[Description("A full group turns a player away, until a member leaves.")]
public sealed class GroupSeats : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var host = SpawnClient("host");
        var early = SpawnClient("early");
        var late = SpawnClient("late");
        await Task.WhenAll(host.Login(), early.Login(), late.Login());

        await host.Group.CreateGroup(seats: 2);
        await Task.WhenAll(host.Group.SendGroupInvite(early.PlayerId), host.Group.SendGroupInvite(late.PlayerId));
        await AcceptInvite(early);

        using (late.ExpectErrors(StatusCode.ResourceExhausted))
        {
            await Assert.ThrowsAsync<RpcException>(() => AcceptInvite(late));
        }

        await early.Group.LeaveGroup();
        await AcceptInvite(late);

        await early.WaitUntil(() => early.Group.State.GroupId is null);
        await host.WaitUntil(() => host.Group.State.Members.Contains(late.PlayerId));
        Assert.That(host.Group.State.Members, Is.EqualTo([host.PlayerId, late.PlayerId]));
    }
}

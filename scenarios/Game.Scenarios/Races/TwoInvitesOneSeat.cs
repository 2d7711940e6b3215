using Grpc.Core;

namespace Game.Scenarios;

[Description("Two players answer invites to a group with one free seat. hunt finds Server:LastSeatBug with it.")]
public sealed class TwoInvitesOneSeat : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var host = SpawnClient("host");
        GameClient[] guests = [SpawnClient("ann"), SpawnClient("bob")];
        await Task.WhenAll(guests.Append(host).Select(player => player.Login()));
        await host.Group.CreateGroup(seats: 2);

        var seated = await Task.WhenAll(guests.Select(async guest =>
        {
            await host.Group.SendGroupInvite(guest.PlayerId);
            await swarm.Think(TimeSpan.Zero, TimeSpan.FromMilliseconds(40));
            return await TryToJoin(guest);
        }));

        Assert.That(seated, Has.One.True);
    }

    private static async Task<bool> TryToJoin(GameClient guest)
    {
        using var expected = guest.ExpectErrors(StatusCode.ResourceExhausted);
        try
        {
            await AcceptInvite(guest);
            return true;
        }
        catch (RpcException full) when (full.StatusCode == StatusCode.ResourceExhausted)
        {
            return false;
        }
    }
}

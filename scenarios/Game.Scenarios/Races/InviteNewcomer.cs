namespace Game.Scenarios;

[Description("A player is invited soon after logging in. hunt finds Server:LostPushBug with it.")]
public sealed class InviteNewcomer : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var host = SpawnClient("host");
        var guest = SpawnClient("guest");
        await Task.WhenAll(host.Login(), guest.Account.Login());

        await Task.WhenAll(guest.Group.Subscribe(), Invite());
        await AcceptInvite(guest);

        Assert.That(guest.Group.State.Members, Is.EqualTo([host.PlayerId, guest.PlayerId]));

        async Task Invite()
        {
            await swarm.Think(TimeSpan.FromMilliseconds(10), TimeSpan.FromMilliseconds(40));
            await host.Group.SendGroupInvite(guest.PlayerId);
        }
    }
}

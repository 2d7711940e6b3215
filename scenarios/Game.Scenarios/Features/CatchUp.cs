namespace Game.Scenarios;

[Description("A player who was offline learns what happened meanwhile.")]
public sealed class CatchUp : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var away = SpawnClient("away");
        var other = SpawnClient("other");
        await Task.WhenAll(away.Login(Feeds.Personal), other.Login());

        await away.Connection.Disconnect();
        await other.Friends.SendFriendRequest(away.PlayerId);
        await other.Group.SendGroupInvite(away.PlayerId);
        await away.Reconnect();

        Assert.That(away.Friends.State.IncomingRequests, Is.EqualTo([other.PlayerId]));
        Assert.That(away.Group.State.IncomingInvites.Select(invite => invite.From), Is.EqualTo([other.PlayerId]));
    }
}

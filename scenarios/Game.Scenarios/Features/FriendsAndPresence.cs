namespace Game.Scenarios;

[Description("Two players become friends, and one sees the other go offline and come back.")]
public sealed class FriendsAndPresence : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var ann = SpawnClient("ann");
        var bob = SpawnClient("bob");
        await Task.WhenAll(ann.Login(Feeds.Friends), bob.Login(Feeds.Friends));

        await ann.Friends.SendFriendRequest(bob.PlayerId);
        await AcceptFriend(bob);
        await ann.WaitUntil(() => ann.Friends.State.IsOnline(bob.PlayerId));

        await bob.Connection.Disconnect();
        await ann.WaitUntil(() => !ann.Friends.State.IsOnline(bob.PlayerId));

        await bob.Reconnect();
        await ann.WaitUntil(() => ann.Friends.State.IsOnline(bob.PlayerId));
        Assert.That(bob.Friends.State.Friends, Is.EqualTo([new Friend { Player = ann.PlayerId, Online = true }]));
        Assert.That(bob.Friends.State.IncomingRequests, Is.Empty);
    }
}

namespace Game.Scenarios;

[Description("Four solo players are matched; their server crashes, a second one plays the match, and the winner earns most.")]
public sealed class SoloMatch : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var players = Enumerable.Range(0, 4).Select(_ => SpawnClient()).ToList();
        await Task.WhenAll(players.Select(player => player.Login(Feeds.Match | Feeds.Rewards)));

        // A queue of their own keeps other iterations' players out.
        var queue = $"solo-{players[0].PlayerId.Value}";
        await Task.WhenAll(players.Select(player => player.Match.FindMatch(queue)));

        var crashing = SpawnServer("crashing");
        await crashing.Register(queue);
        await crashing.WaitUntil(() => players.All(player => player.Match.State.Current?.Server == crashing.PlayerId));
        await crashing.Connection.Disconnect();

        var spare = SpawnServer("spare");
        await spare.Register(queue);
        var result = await spare.PlayMatch(TimeSpan.Zero);

        await spare.WaitUntil(() => players.All(player => result.Equals(player.Match.State.LastResult) && player.Rewards.State.Coins > 0));
        Assert.That(players.MaxBy(player => player.Rewards.State.Coins)?.PlayerId, Is.EqualTo(result.Winner));
    }
}

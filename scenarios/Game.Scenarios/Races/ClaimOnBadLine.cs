using Grpc.Core;

namespace Game.Scenarios;

[Description("A player's connection drops around a claim, and the player claims again. hunt finds Server:DoubleRewardBug with it.")]
public sealed class ClaimOnBadLine : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var player = SpawnClient("player");
        await player.Login(Feeds.Rewards);

        var claim = TryToClaim(player);
        await swarm.Think(TimeSpan.Zero, TimeSpan.FromMilliseconds(40));
        player.Network.Drop();
        var answered = await claim;

        await player.Reconnect();
        if (!answered)
        {
            await player.Rewards.ClaimQuest(QuestId.Welcome);
        }

        var wallet = player.Rewards.State;
        await player.WaitUntil(() => wallet.Quests[QuestId.Welcome].Claimed);
        Assert.That(wallet.Coins, Is.EqualTo(wallet.Quests[QuestId.Welcome].Coins));
    }

    private static async Task<bool> TryToClaim(GameClient player)
    {
        using var expected = player.ExpectErrors(StatusCode.Unavailable);
        try
        {
            return await player.Rewards.ClaimQuest(QuestId.Welcome);
        }
        catch (RpcException dropped) when (dropped.StatusCode == StatusCode.Unavailable)
        {
            return false;
        }
    }
}

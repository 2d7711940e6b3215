using Grpc.Core;

namespace Game.Scenarios;

[Description("A finished quest pays once, also across a reconnect, and an unfinished one does not pay.")]
public sealed class QuestRewards : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var player = SpawnClient("player");
        await player.Login(Feeds.Rewards);
        Assert.That(await player.Rewards.ClaimQuest(QuestId.Welcome), Is.True);

        await player.Connection.Disconnect();
        await player.Reconnect();
        Assert.That(await player.Rewards.ClaimQuest(QuestId.Welcome), Is.False);
        Assert.That(player.Rewards.State.Coins, Is.EqualTo(player.Rewards.State.Quests[QuestId.Welcome].Coins));

        using var expected = player.ExpectErrors(StatusCode.FailedPrecondition);
        await Assert.ThrowsAsync<RpcException>(() => player.Rewards.ClaimQuest(QuestId.WinThreeMatches));
    }
}

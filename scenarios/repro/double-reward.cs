// A reward is granted twice after a reconnect. Fails against Game.DevServer --DoubleRewardBug.
//   dotnet run scenarios/repro/double-reward.cs --target ws://127.0.0.1:5000/ws
#:project ../Game.Bots/Game.Bots.csproj

using Game.Bots;
using Game.Protocol;
using Swarm;

return await BotScript.Run(args, (services, target) => services.AddSwarmTransport(target), Play, tries: 20);

static async Task Play(BotScript script)
{
    var player = script.Spawn<GameClient>("player");
    await player.Login(Feeds.Rewards);

    // The connection drops as soon as the coins are there. The reply is held, so the player never learns that the claim went through.
    using var reply = player.Network.HoldNextReply("ClaimQuest");
    Task claim = player.Rewards.ClaimQuest(QuestId.Welcome);
    await Task.WhenAny(reply.Reached, player.WaitUntil(() => player.Rewards.State.Coins > 0));
    player.Network.Drop();
    reply.Release();
    await claim.ConfigureAwait(ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing);

    await player.Reconnect();
    BotScript.Check(!await player.Rewards.ClaimQuest(QuestId.Welcome), "a quest pays only once");
}

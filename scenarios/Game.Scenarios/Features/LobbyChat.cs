namespace Game.Scenarios;

[Description("One player sees another enter the lobby, chat, win a game and leave.")]
public sealed class LobbyChat : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var watcher = SpawnClient("watcher");
        var visitor = SpawnClient("visitor");
        await watcher.Login(Feeds.Lobby);
        await visitor.Login(Feeds.Lobby);
        Assert.That(visitor.Lobby.Players, Does.ContainKey(watcher.PlayerId));

        var heard = watcher.Lobby.Subscription.ListenOnceUntil(update => update.Chat?.From == visitor.PlayerId).ThrowIfTimeout();
        await visitor.Lobby.SendChat("Anyone for a game?");
        Assert.That((await heard).Chat.Text, Is.EqualTo("Anyone for a game?"));

        await visitor.Lobby.ReportGame(won: true);
        await watcher.WaitUntil(() => watcher.Lobby.Players.GetValueOrDefault(visitor.PlayerId)?.Games == 1);

        await visitor.Connection.Disconnect();
        await watcher.WaitUntil(() => !watcher.Lobby.Players.ContainsKey(visitor.PlayerId));
    }
}

namespace Game.Scenarios;

[Description("250, then 1,000 players chat, invite and report games in one lobby. Bottleneck: Server:FullLobbyList.")]
[Load(Stages = ["3s:250", "7s:250", "10s:1000", "10s:1000"])]
[Threshold("game.LobbyUpdate.player_list bytes < 20MB")]
[Threshold("game.LobbyService/SendChat p99 < 1s")]
public sealed class LobbyCrowd : GameScenario
{
    private GameClient _player = null!;

    [ScenarioOption("The mean pause between a player's actions.")]
    public TimeSpan Pause { get; set; } = TimeSpan.FromSeconds(5);

    public override Task SetUp(ISwarmAgent swarm)
    {
        _player = SpawnClient();
        return _player.Login(Feeds.Lobby | Feeds.Group);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        await swarm.Think(Pause * 0.6, Pause * 1.4);
        await (swarm.Random.NextDouble() switch
        {
            < 0.1 => Chat(),
            < 0.4 => InviteSomeone(swarm.Random),
            _ => _player.Lobby.ReportGame(won: swarm.Random.Next(2) == 0),
        });
    }

    // The speaker hears the line too, so this wait times the fan-out.
    private async Task Chat()
    {
        var heard = _player.Lobby.Subscription.ListenOnceUntil(IsOwnLine).ThrowIfTimeout();
        await _player.Lobby.SendChat("Looking for two more, any rank");
        await heard;
    }

    private async Task InviteSomeone(Random random)
    {
        var someone = _player.Lobby.Players.Keys.ElementAt(random.Next(_player.Lobby.Players.Count));
        if (someone != _player.PlayerId)
        {
            await _player.Group.SendGroupInvite(someone);
        }
    }

    private bool IsOwnLine(LobbyUpdate update) => update.Chat?.From == _player.PlayerId;
}

namespace Game.Scenarios;

[Description("Adds players, who teleport once a second, until calls time out. Bottleneck: Server:ZoneLock.")]
[Load(Warmup = "2s", Stages = ["1s:50", "11s:600", "13s:3000"], MaxErrors = 100)]
[Threshold("game.ZoneService/Teleport p99 < 250ms per 2s")]
public sealed class RampToFailure : GameScenario
{
    private GameClient _player = null!;

    [ScenarioOption("When a player gives up on a teleport.")]
    public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(1);

    public override Task SetUp(ISwarmAgent swarm)
    {
        _player = SpawnClient();
        return _player.Login(Feeds.None);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        await _player.Zone.Teleport(swarm.Random.Next(64), swarm.Random.Next(64), Timeout);
        await swarm.Think(TimeSpan.FromSeconds(0.5), TimeSpan.FromSeconds(1.5));
    }
}

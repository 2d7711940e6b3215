namespace Game.Scenarios;

[Description("5,000 connected players teleport at the same moment. Bottleneck: Server:ZoneLock.")]
[Load(Instances = 5000)]
[Threshold("game.ZoneService/Teleport p99 < 100ms")]
public sealed class TeleportBurst : GameScenario
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    private GameClient _player = null!;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _player = SpawnClient();
        return _player.Login(Feeds.None);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        var (x, y) = (swarm.Random.Next(64), swarm.Random.Next(64));

        // The slowest "teleport release" in the results is how wide Swarm's own burst was.
        await swarm.Blackboard.Barrier("teleport", swarm.PlannedInstances, Patience);
        await _player.Zone.Teleport(x, y);

        // Nobody hangs up while others still wait for their answer, which would load the backend in another way.
        await swarm.Blackboard.Barrier("arrived", swarm.PlannedInstances, Patience);
    }
}

using Game.Bots;
using Game.Scenarios;

namespace Swarm.Benchmarks.Generators;

/// <summary>A connected bot that makes a call every five seconds on average.</summary>
public sealed class Trickle : GameScenario
{
    private GameClient _client = null!;

    public override Task SetUp(ISwarmAgent swarm) => (_client = SpawnClient()).Connection.Connect();

    public override async Task Run(ISwarmAgent swarm)
    {
        await swarm.Think(TimeSpan.Zero, TimeSpan.FromSeconds(10));
        await _client.Ping.Send();
    }
}

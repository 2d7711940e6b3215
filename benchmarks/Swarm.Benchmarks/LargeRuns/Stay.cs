using Game.Bots;
using Game.Scenarios;

namespace Swarm.Benchmarks.LargeRuns;

/// <summary>A bot that connects, calls once as the clock starts, together with all the others, and stays until the run ends.</summary>
public sealed class Stay : GameScenario
{
    private GameClient _client = null!;

    public override Task SetUp(ISwarmAgent swarm) => (_client = SpawnClient()).Connection.Connect();

    public override async Task Run(ISwarmAgent swarm)
    {
        await _client.Ping.Send();
        await swarm.UntilStopping();
    }
}

namespace Game.Scenarios;

[Description("One 64-byte call an iteration, on a connection that stays open.")]
public sealed class Ping : GameScenario
{
    private GameClient _client = null!;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _client = SpawnClient();
        return _client.Connection.Connect();
    }

    public override Task Run(ISwarmAgent swarm) => _client.Ping.Send();
}

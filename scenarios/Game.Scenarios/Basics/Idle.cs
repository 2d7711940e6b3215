namespace Game.Scenarios;

[Description("A player who logs in, subscribes, and does nothing until the run ends.")]
public sealed class Idle : GameScenario
{
    public override Task SetUp(ISwarmAgent swarm) => SpawnClient().Login();

    public override Task Run(ISwarmAgent swarm) => swarm.UntilStopping();
}

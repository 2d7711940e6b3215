namespace Swarm.Cluster.TestAgent;

/// <summary>Tells the time at which each iteration started, by the run's shared clock.</summary>
public sealed class Stamp : WitnessedScenario
{
    public override Task Run(ISwarmAgent swarm) => Tell(swarm.Iteration, swarm.Metrics.Now.UtcTicks);
}

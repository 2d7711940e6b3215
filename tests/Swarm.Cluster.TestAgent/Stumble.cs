namespace Swarm.Cluster.TestAgent;

/// <summary>Fails every iteration that the second of two agents runs.</summary>
public sealed class Stumble : ScenarioBase
{
    public override Task Run(ISwarmAgent swarm) =>
        swarm.Iteration % 2 == 0 ? Task.CompletedTask : throw new InvalidOperationException("An odd one.");
}

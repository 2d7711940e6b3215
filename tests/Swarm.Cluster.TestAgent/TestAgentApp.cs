namespace Swarm.Cluster.TestAgent;

/// <summary>A light agent for the cluster's tests, which start it as a process or host it themselves.</summary>
public static class TestAgentApp
{
    public static SwarmApp Create() => new SwarmApp()
        .AddScenarios(typeof(TestAgentApp).Assembly)
        .AddLoadShape("swell", new Swell())
        .AddOutput(() => new SecondsCsv())
        .UseCluster();

    private static Task<int> Main(string[] args) => Create().Run(args);
}

namespace Game.Scenarios;

/// <summary>The sample's agent. The command line and the NUnit tests both start from here.</summary>
public static class GameApp
{
    public static SwarmApp Create() => new SwarmApp()
        .AddScenarios(typeof(GameApp).Assembly)
        .UseLocalBackend(LocalDevServer.Start)
        .UseCluster()
        .UseNUnit();
}

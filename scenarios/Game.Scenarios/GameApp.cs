using Game.Scenarios.Shapes;

namespace Game.Scenarios;

/// <summary>The sample's agent. The command line and the NUnit tests both start from here.</summary>
public static class GameApp
{
    public static SwarmApp Create() => new SwarmApp()
        .AddScenarios(typeof(GameApp).Assembly)
        .AddLoadShape("sine", new SineWave(lowest: 10, highest: 100, period: TimeSpan.FromSeconds(20)))
        .UseLocalBackend(LocalDevServer.Start)
        .UseCluster()
        .UseNUnit();
}

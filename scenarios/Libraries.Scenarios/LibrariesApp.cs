using Libraries.Scenarios.Mqtt;
using Libraries.Scenarios.SignalR;

namespace Libraries.Scenarios;

/// <summary>An agent whose bots use other people's client libraries, unchanged.</summary>
public static class LibrariesApp
{
    public static SwarmApp Create() => new SwarmApp()
        .AddScenarios(typeof(LibrariesApp).Assembly)
        .ConfigureServices(services => services.AddSwarmTransport(MqttBot.CountRefusalsAsErrors))
        .UseLocalBackend(LobbyServer.StartForRun)
        .UseNUnit();
}

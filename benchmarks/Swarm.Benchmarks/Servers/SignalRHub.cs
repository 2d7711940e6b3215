using Libraries.Scenarios.SignalR;

namespace Swarm.Benchmarks.Servers;

/// <summary>The sample's hub, until this process's input closes.</summary>
internal static class SignalRHub
{
    public static async Task<int> Run(int port)
    {
        await using var server = await LobbyServer.Start(port);
        await Console.In.ReadToEndAsync();
        return 0;
    }
}

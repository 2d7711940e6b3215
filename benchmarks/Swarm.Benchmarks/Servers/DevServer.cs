using System.Net.Http.Json;
using Game.DevServer.Admin;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.Servers;

/// <summary>The sample's backend in a process of its own, so that its CPU and allocations are nobody else's.</summary>
internal sealed class DevServer(Child process, int port) : IDisposable
{
    public Uri WebSocket { get; } = new($"ws://127.0.0.1:{port}/ws");

    public Uri Grpc { get; } = new($"grpc://127.0.0.1:{port + 1}");

    public static async Task<DevServer> Start(string? cores)
    {
        var port = Child.FreePort();
        var process = new Child(cores, [.. Child.Dotnet("Game.DevServer"), $"--Port={port}", "--ExitWithParent"]);
        await process.WaitUntil(async () => await CountPings(port) == 0);
        return new DevServer(process, port);
    }

    public static async Task<ServerStats> ReadStats(int port) =>
        (await Loopback.Http.GetFromJsonAsync<ServerStats>($"http://127.0.0.1:{port}/stats"))!;

    public static async Task<long> CountPings(int port) => (await ReadStats(port)).Calls.GetValueOrDefault("game.PingService/Ping");

    public Task<ServerStats> ReadStats() => ReadStats(port);

    public Task<long> CountPings() => CountPings(port);

    public void Dispose() => process.Dispose();
}

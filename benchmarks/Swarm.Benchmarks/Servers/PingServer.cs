using System.Globalization;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.Servers;

/// <summary>A <see cref="PingResponder"/> in a process of its own.</summary>
internal sealed class PingServer(Child process, int port) : IDisposable
{
    public Uri WebSocket { get; } = new($"ws://127.0.0.1:{port}/ws");

    public Uri SecureWebSocket { get; } = new($"wss://127.0.0.1:{port + 1}/ws");

    public static async Task<PingServer> Start(string? cores)
    {
        var port = Child.FreePort();
        var process = new Child(cores, [.. Child.Dotnet("Swarm.Benchmarks"), "ping-server", $"{port}"]);
        var server = new PingServer(process, port);
        await process.WaitUntil(async () => await server.CountPings() == 0);
        return server;
    }

    public Task<long> CountPings() => ReadCount(0);

    public Task<long> CountConnections() => ReadCount(1);

    public void Dispose() => process.Dispose();

    private async Task<long> ReadCount(int index) =>
        long.Parse((await Loopback.Http.GetStringAsync($"http://127.0.0.1:{port}/")).Split(' ')[index], CultureInfo.InvariantCulture);
}

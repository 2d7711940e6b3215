using System.Globalization;
using System.Net;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.Servers;

/// <summary>A <see cref="PingResponder"/> in a process of its own.</summary>
internal sealed class PingServer(Child process, IPEndPoint address) : IDisposable
{
    public Uri WebSocket { get; } = new($"ws://{address}/ws");

    public Uri SecureWebSocket { get; } = new($"wss://{address.Address}:{address.Port + 1}/ws");

    public static Task<PingServer> Start(string? cores) => Start(cores, new IPEndPoint(IPAddress.Loopback, Child.FreePort()), spins: true);

    public static async Task<PingServer> Start(string? cores, IPEndPoint address, bool spins)
    {
        var process = new Child(cores, [.. Child.Dotnet("Swarm.Benchmarks"), "ping-server", $"{address}", $"{spins}"]);
        var server = new PingServer(process, address);
        await process.WaitUntil(async () => await server.CountPings() == 0);
        return server;
    }

    public Task<long> CountPings() => ReadCount(0);

    public Task<long> CountConnections() => ReadCount(1);

    public void Dispose() => process.Dispose();

    private async Task<long> ReadCount(int index) =>
        long.Parse((await Loopback.Http.GetStringAsync($"http://{address}/")).Split(' ')[index], CultureInfo.InvariantCulture);
}

using System.Net;
using System.Net.Sockets;
using Swarm.Benchmarks.Polling;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.Servers;

/// <summary>A UDP echo in a process of its own. It answers a datagram of one byte with its count of the others.</summary>
internal sealed class DatagramEcho(Child process, int port) : IDisposable
{
    public Uri Address { get; } = new($"udp://127.0.0.1:{port}");

    public static async Task<DatagramEcho> Start(string cores)
    {
        var port = Child.FreePort();
        var server = new DatagramEcho(new Child(cores, [.. Child.Dotnet("Swarm.Benchmarks"), "udp-echo", $"{port}"]), port);
        await server.Count();
        return server;
    }

    public static int Run(int port)
    {
        using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp) { ReceiveBufferSize = 4 << 20 };
        socket.Bind(new IPEndPoint(IPAddress.Loopback, port));
        var (buffer, from, echoed) = (new byte[2048], new SocketAddress(AddressFamily.InterNetwork), 0L);
        var poller = new Poller();
        poller.Watch(socket, () =>
        {
            var length = socket.ReceiveFrom(buffer, SocketFlags.None, from);
            echoed += length == 1 ? 0 : 1;
            socket.SendTo(length == 1 ? BitConverter.GetBytes(echoed) : buffer.AsSpan(0, length), SocketFlags.None, from);
        });
        return poller.Run(spins: true);
    }

    /// <summary>The question is a datagram too, and a busy server may lose it.</summary>
    public async Task<long> Count()
    {
        long? count = null;
        await process.WaitUntil(async () => (count = await Ask()) is not null);
        return count!.Value;
    }

    public void Dispose() => process.Dispose();

    private async Task<long?> Ask()
    {
        using var client = new UdpClient("127.0.0.1", port);
        using var patience = new CancellationTokenSource(TimeSpan.FromMilliseconds(200));
        try
        {
            await client.SendAsync(new byte[1]);
            return BitConverter.ToInt64((await client.ReceiveAsync(patience.Token)).Buffer);
        }
        catch (Exception error) when (error is SocketException or OperationCanceledException)
        {
            return null;
        }
    }
}

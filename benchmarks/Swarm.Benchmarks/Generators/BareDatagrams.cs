using System.Diagnostics;
using System.Net.Sockets;

namespace Swarm.Benchmarks.Generators;

/// <summary><see cref="Ticking"/> in plain .NET: a socket and a reading loop for each user, and one thread that sends.</summary>
internal static class BareDatagrams
{
    private static readonly TimeSpan Lifetime = TimeSpan.FromMinutes(15);

    public static int Run(Uri url, int users)
    {
        var sockets = Enumerable.Range(0, users)
            .Select(_ => new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp)).ToArray();
        foreach (var socket in sockets)
        {
            socket.Connect(url.Host, url.Port);
            _ = Read(socket);
        }

        var (datagram, sent) = (new byte[Ticking.DatagramBytes], 0L);
        for (var clock = Stopwatch.StartNew(); clock.Elapsed < Lifetime; Thread.Sleep(1))
        {
            // Like Swarm, it skips the ticks of periods that passed while it was suspended.
            var due = (long)(clock.Elapsed.TotalSeconds * Ticking.PerSecond * users);
            for (sent = Math.Max(sent, due - users); sent < due; sent++)
            {
                sockets[sent % users].Send(datagram);
            }
        }

        return 0;
    }

    private static async Task Read(Socket socket)
    {
        var buffer = new byte[2048];
        while (true)
        {
            await socket.ReceiveAsync(buffer.AsMemory());
        }
    }
}

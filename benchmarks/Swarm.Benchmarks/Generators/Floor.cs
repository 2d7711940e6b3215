using System.Net.Sockets;
using System.Text;
using Swarm.Benchmarks.Polling;

namespace Swarm.Benchmarks.Generators;

/// <summary>The least that a WebSocket call can cost: one <c>epoll</c> loop that sends the same frame again for each reply.</summary>
internal static class Floor
{
    public static int Run(Uri url, int users)
    {
        var (poller, reply, call) = (new Poller(), new byte[1024], PingFrame.Encode());

        // A final binary frame, whose mask of zeros leaves its bytes as they are.
        byte[] frame = [0x82, (byte)(0x80 | call.Length), 0, 0, 0, 0, .. call];
        var upgrade = Encoding.ASCII.GetBytes(
            $"GET {url.AbsolutePath} HTTP/1.1\r\nHost: {url.Authority}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            + $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {Convert.ToBase64String(new byte[16])}\r\n\r\n");
        for (var user = 0; user < users; user++)
        {
            var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            socket.Connect(url.Host, url.Port);
            Stream stream = url.Scheme == Uri.UriSchemeWss ? LoopbackTls.Connect(new DirectStream(socket)) : new DirectStream(socket);

            // The answer to the upgrade sets off the first call, as each reply does the next.
            stream.Write(upgrade.AsSpan());
            poller.Watch(socket, () =>
            {
                if (stream.Read(reply.AsSpan()) == 0)
                {
                    throw new IOException("The server closed the connection.");
                }

                stream.Write(frame.AsSpan());
            });
        }

        return poller.Run(spins: false);
    }
}

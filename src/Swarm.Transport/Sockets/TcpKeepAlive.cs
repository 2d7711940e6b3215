using System.Net.Sockets;

namespace Swarm.Transport.Sockets;

/// <summary>Has the system probe a silent peer, for connections whose protocol sends no pings of its own while idle.</summary>
internal static class TcpKeepAlive
{
    private const int Probes = 3;

    public static void TurnOn(Socket socket, TransportOptions options)
    {
        if (options.KeepAliveInterval > TimeSpan.Zero)
        {
            socket.SetSocketOption(SocketOptionLevel.Socket, SocketOptionName.KeepAlive, true);
            socket.SetSocketOption(SocketOptionLevel.Tcp, SocketOptionName.TcpKeepAliveTime, Seconds(options.KeepAliveInterval));
            socket.SetSocketOption(
                SocketOptionLevel.Tcp, SocketOptionName.TcpKeepAliveInterval, Seconds(options.KeepAliveTimeout / Probes));
            socket.SetSocketOption(SocketOptionLevel.Tcp, SocketOptionName.TcpKeepAliveRetryCount, Probes);
        }
    }

    private static int Seconds(TimeSpan time) => (int)Math.Clamp(Math.Ceiling(time.TotalSeconds), 1, short.MaxValue);
}

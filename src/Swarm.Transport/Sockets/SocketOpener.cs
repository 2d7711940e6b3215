using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Opens a socket to one address, from the source addresses in turn.</summary>
internal sealed class SocketOpener(TransportOptions options)
{
    /// <summary>Room for a burst, or for a pause of the process. It takes memory only while datagrams wait in it.</summary>
    public const int DatagramBufferBytes = 1 << 20;

    private const int LinuxBindAddressNoPort = 24;

    private int _lastSource;

    public async Task<(BotStream Socket, Stream Stream)> Open(IPEndPoint remote, BotWire? bot, CancellationToken cancellation)
    {
        var socket = new Socket(remote.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        try
        {
            socket.NoDelay = true;
            if (options.SourceAddresses.Count > 0)
            {
                Bind(socket);
            }

            await socket.ConnectAsync(remote, cancellation).ConfigureAwait(false);
            var stream = new BotStream(socket, bot);
            return (stream, stream);
        }
        catch
        {
            socket.Dispose();
            throw;
        }
    }

    public Socket OpenForDatagrams(IPEndPoint remote)
    {
        var socket = new Socket(remote.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
        try
        {
            socket.ReceiveBufferSize = DatagramBufferBytes;
            if (options.SourceAddresses.Count > 0)
            {
                Bind(socket);
            }

            socket.Connect(remote);
            return socket;
        }
        catch
        {
            socket.Dispose();
            throw;
        }
    }

    private void Bind(Socket socket)
    {
        if (OperatingSystem.IsLinux())
        {
            // Leaves the choice of port to connect, which can use one port again for each remote address.
            socket.SetRawSocketOption((int)SocketOptionLevel.IP, LinuxBindAddressNoPort, BitConverter.GetBytes(1));
        }

        var sources = options.SourceAddresses.Where(source => source.AddressFamily == socket.AddressFamily).ToArray();
        socket.Bind(new IPEndPoint(sources[(uint)Interlocked.Increment(ref _lastSource) % sources.Length], 0));
    }
}

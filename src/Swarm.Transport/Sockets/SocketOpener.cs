using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Polling;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Opens a socket to one address, from the source addresses in turn.</summary>
internal sealed class SocketOpener(TransportOptions options)
{
    /// <summary>Room for a burst, or for a pause of the process. It takes memory only while datagrams wait in it.</summary>
    public const int DatagramBufferBytes = 1 << 20;

    private const int LinuxBindAddressNoPort = 24;

    private static readonly bool Polls = Linux.IsSupported && !(AppContext.TryGetSwitch("Swarm.PortableSockets", out var isOn) && isOn);

    private int _lastSource;

    public async Task<(BotStream Socket, Stream Stream)> Open(IPEndPoint remote, BotWire? bot, CancellationToken cancellation)
    {
        var socket = new Socket(remote.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        var stream = new BotStream(await Connect(socket, remote, cancellation).ConfigureAwait(false), bot);
        return (stream, stream);
    }

    public Task<SocketDriver> OpenForDatagrams(IPEndPoint remote) => Connect(
        new Socket(remote.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { ReceiveBufferSize = DatagramBufferBytes }, remote, default);

    private async Task<SocketDriver> Connect(Socket socket, IPEndPoint remote, CancellationToken cancellation)
    {
        SocketDriver driver = Polls ? new PolledSocket(socket) : new PortableSocket(socket);
        try
        {
            if (options.SourceAddresses.Count > 0)
            {
                Bind(socket);
            }

            await driver.Connect(remote, cancellation).ConfigureAwait(false);
            return driver;
        }
        catch
        {
            driver.Close(resets: false);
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

using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Polling;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Opens a socket to one address, from the source addresses in turn.</summary>
internal sealed class SocketOpener(TransportOptions options)
{
    /// <summary>Room for a burst, or for a pause of the process. It takes memory only while datagrams wait in it.</summary>
    private const int DatagramBufferBytes = 1 << 20;

    private const int LinuxBindAddressNoPort = 24;
    private const int WindowsInitialRto = unchecked((int)0x98000011);

    private static readonly bool Polls = Linux.IsSupported && !(AppContext.TryGetSwitch("Swarm.PortableSockets", out var isOn) && isOn);

    private int _lastSource;

    public static Socket NewForDatagrams(AddressFamily family)
    {
        var socket = new Socket(family, SocketType.Dgram, ProtocolType.Udp) { ReceiveBufferSize = DatagramBufferBytes };
        if (OperatingSystem.IsMacOS())
        {
            // No datagram can be longer than this, which starts at 9,216 bytes.
            socket.SendBufferSize = DatagramBufferBytes;
        }

        return socket;
    }

    /// <param name="remote">Where to connect to.</param>
    /// <param name="isOfName">Whether the address came from a name, which may have others to try.</param>
    /// <param name="bot">Null for a socket that bots share.</param>
    /// <param name="cancellation">Gives it up.</param>
    public async Task<(BotStream Socket, Stream Stream)> Open(
        IPEndPoint remote, bool isOfName, BotWire? bot, CancellationToken cancellation)
    {
        var socket = new Socket(remote.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        if (OperatingSystem.IsWindows() && isOfName && IPAddress.IsLoopback(remote.Address))
        {
            TakeFirstRefusal(socket);
        }

        var stream = new BotStream(await Connect(socket, remote, cancellation).ConfigureAwait(false), bot);
        return (stream, stream);
    }

    public DatagramSocket OpenForDatagrams(IPEndPoint remote)
    {
        var socket = NewForDatagrams(remote.AddressFamily);
        try
        {
            Bind(socket);
            socket.Connect(remote);
            return Polls ? new PolledDatagramSocket(socket) : new DatagramSocket(socket);
        }
        catch
        {
            socket.Dispose();
            throw;
        }
    }

    // Windows asks again for two seconds when it is refused. A server on one of localhost's two addresses would seem to take a whole
    // head start to accept every second bot.
    private static void TakeFirstRefusal(Socket socket)
    {
        try
        {
            // SIO_TCP_INITIAL_RTO takes 16 bits that leave the round trip as it is, a byte that means no further SYN, and padding.
            socket.IOControl(WindowsInitialRto, [0xFF, 0xFF, 0xFE, 0], null);
        }
        catch (SocketException)
        {
            // Before version 1709, Windows cannot be told this.
        }
    }

    private async Task<SocketDriver> Connect(Socket socket, IPEndPoint remote, CancellationToken cancellation)
    {
        SocketDriver driver = Polls ? new PolledSocket(socket) : new PortableSocket(socket);
        try
        {
            Bind(socket);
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
        if (options.SourceAddresses.Count == 0)
        {
            return;
        }

        if (OperatingSystem.IsLinux())
        {
            // Leaves the choice of port to connect, which can use one port again for each remote address.
            socket.SetRawSocketOption((int)SocketOptionLevel.IP, LinuxBindAddressNoPort, BitConverter.GetBytes(1));
        }

        var sources = options.SourceAddresses.Where(source => source.AddressFamily == socket.AddressFamily).ToArray();
        socket.Bind(new IPEndPoint(sources[(uint)Interlocked.Increment(ref _lastSource) % sources.Length], 0));
    }
}

using System.Net;
using System.Net.Sockets;

namespace Swarm.Transport.Polling;

/// <summary>
/// Connects, reads and writes one TCP socket: one read and one write at a time. They fail with an <see cref="IOException"/>, as those of a
/// <see cref="NetworkStream"/> do, and a connect with a <see cref="SocketException"/>.
/// </summary>
internal abstract class SocketDriver(Socket socket)
{
    /// <summary>The <see cref="ArrivedAt"/> of a socket that cannot tell. It is later than any timestamp.</summary>
    public const long Unknown = long.MaxValue;

    /// <summary>For its options and for a shutdown. Everything else goes through the driver.</summary>
    public Socket Socket { get; } = socket;

    /// <summary>The timestamp of the system's clock at which the last bytes that were read had reached the machine.</summary>
    public long ArrivedAt { get; protected set; } = Unknown;

    /// <summary>Whether a read must ask the system at once, since its caller would take a pending read for a sign of life.</summary>
    public bool ReadsEagerly { get; set; }

    public abstract ValueTask Connect(IPEndPoint remote, CancellationToken cancellation);

    /// <summary>An empty buffer waits until there may be something to read.</summary>
    public abstract ValueTask<int> Read(Memory<byte> buffer, CancellationToken cancellation);

    public abstract ValueTask Write(ReadOnlyMemory<byte> bytes, CancellationToken cancellation);

    /// <summary>Closes the socket, and fails what is pending.</summary>
    /// <param name="resets">True to cut the connection with no goodbye.</param>
    public virtual void Close(bool resets) => Socket.Close(resets ? 0 : Timeout.Infinite);
}

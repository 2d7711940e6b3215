using System.Buffers;
using System.Net.Sockets;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Datagrams;

/// <summary>A connected UDP socket on the runtime's own engine. It fails with a <see cref="SocketException"/>.</summary>
internal class DatagramSocket(Socket socket)
{
    /// <summary>Less would cut a long datagram short. Only the pages that datagrams reach take memory.</summary>
    protected const int BufferBytes = 1 << 16;

    /// <summary>For its options. Everything else goes through this class.</summary>
    public Socket Socket { get; } = socket;

    /// <summary>The <see cref="SocketDriver.ArrivedAt"/> of the datagram that is being handed over.</summary>
    public long ArrivedAt { get; protected set; } = SocketDriver.Unknown;

    /// <summary>Sends a datagram if that succeeds at once. Otherwise <see cref="Send"/> must follow, and tells of any error.</summary>
    public virtual bool TrySend(ReadOnlySpan<byte> datagram) => false;

    public virtual async ValueTask Send(ReadOnlyMemory<byte> datagram) => await Socket.SendAsync(datagram).ConfigureAwait(false);

    /// <summary>Reads until the socket fails or is closed. Called once.</summary>
    public virtual async Task ReadInto(IDatagramReceiver receiver)
    {
        var buffer = ArrayPool<byte>.Shared.Rent(BufferBytes);
        try
        {
            while (true)
            {
                var length = await Socket.ReceiveAsync(buffer.AsMemory()).ConfigureAwait(false);
                await receiver.Receive(buffer.AsMemory(0, length)).ConfigureAwait(false);
            }
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(buffer);
        }
    }

    /// <summary>Closes the socket, and fails what is pending.</summary>
    public virtual void Close() => Socket.Close();
}

using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Net.Sockets;

namespace Swarm.Transport.Polling;

/// <summary>A TCP socket on the runtime's own engine, for systems that a <see cref="Poller"/> does not run on.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The stream holds nothing but the socket, which Close closes.")]
internal sealed class PortableSocket(Socket socket) : SocketDriver(socket)
{
    private NetworkStream? _stream;

    public override async ValueTask Connect(IPEndPoint remote, CancellationToken cancellation)
    {
        await Socket.ConnectAsync(remote, cancellation).ConfigureAwait(false);
        _stream = new NetworkStream(Socket);
    }

    public override ValueTask<int> Read(Memory<byte> buffer, CancellationToken cancellation) => _stream!.ReadAsync(buffer, cancellation);

    public override ValueTask Write(ReadOnlyMemory<byte> bytes, CancellationToken cancellation) => _stream!.WriteAsync(bytes, cancellation);
}

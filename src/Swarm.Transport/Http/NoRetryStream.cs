using System.Runtime.CompilerServices;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Http;

/// <summary>
/// Makes a hang-up in place of a response an error. <see cref="SocketsHttpHandler"/> takes a plain end of stream there as leave to
/// send the request again, up to three times and in silence, which would hide a server that sheds load.
/// </summary>
internal sealed class NoRetryStream(Stream inner) : ForwardingStream(inner)
{
    private volatile bool _awaitsResponse;

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        _awaitsResponse = true;
        return base.WriteAsync(buffer, cancellationToken);
    }

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        buffer.IsEmpty ? base.ReadAsync(buffer, cancellationToken) : Check(base.ReadAsync(buffer, cancellationToken));

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    private async ValueTask<int> Check(ValueTask<int> reading)
    {
        var read = await reading.ConfigureAwait(false);
        if (read == 0 && _awaitsResponse)
        {
            throw new ConnectionException(Causes.PeerClosed);
        }

        _awaitsResponse = false;
        return read;
    }
}

using System.Runtime.CompilerServices;
using Swarm.Transport.Errors;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>
/// Makes a hang-up in place of a response an error. <see cref="SocketsHttpHandler"/> takes a plain end of stream there as leave to
/// send the request again, up to three times and in silence, which would hide a server that sheds load.
/// </summary>
internal sealed class NoRetryStream(Stream inner) : ForwardingStream(inner)
{
    private volatile bool _awaitsResponse;
    private volatile bool _hasAnswered;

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
        int read;
        try
        {
            read = await reading.ConfigureAwait(false);
        }
        catch (IOException error) when (_awaitsResponse)
        {
            throw HungUp(Causes.Of(error), error);
        }

        if (read == 0 && _awaitsResponse)
        {
            throw HungUp(Causes.PeerClosed, null);
        }

        (_awaitsResponse, _hasAnswered) = (false, true);
        return read;
    }

    // A server that ends idle connections now and then meets a request on its way. That needs another cure than one that sheds load.
    private ConnectionException HungUp(string cause, Exception? inner) =>
        new(_hasAnswered ? $"{cause} (kept alive from an earlier request)" : cause, inner);
}

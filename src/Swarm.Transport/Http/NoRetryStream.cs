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
    private volatile bool _hasEnded;

    /// <summary>Whether the server hung up, with no byte of an answer, on a connection on which it had answered before.</summary>
    public static bool WasKeptAlive(Exception? error) =>
        error is KeptAliveException || (error is not null && WasKeptAlive(error.InnerException));

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        // The handler reads ahead, so the end may have come just before the request. With the fence, one of the two sides sees the other.
        Interlocked.Exchange(ref _awaitsResponse, true);
        var writing = _hasEnded
            ? ValueTask.FromException(new ConnectionException(Causes.PeerClosed))
            : base.WriteAsync(buffer, cancellationToken);
        return writing.IsCompletedSuccessfully ? writing : Check(writing);
    }

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        buffer.IsEmpty ? base.ReadAsync(buffer, cancellationToken) : Check(base.ReadAsync(buffer, cancellationToken));

    private async ValueTask Check(ValueTask writing)
    {
        try
        {
            await writing.ConfigureAwait(false);
        }
        catch (IOException error)
        {
            throw HungUp(Causes.Of(error), error);
        }
    }

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    private async ValueTask<int> Check(ValueTask<int> reading)
    {
        int read;
        try
        {
            read = await reading.ConfigureAwait(false);
        }
        catch (IOException error) when (EndsUnanswered())
        {
            throw HungUp(Causes.Of(error), error);
        }

        if (read == 0)
        {
            return EndsUnanswered() ? throw HungUp(Causes.PeerClosed, null) : 0;
        }

        (_awaitsResponse, _hasAnswered) = (false, true);
        return read;
    }

    private bool EndsUnanswered()
    {
        Interlocked.Exchange(ref _hasEnded, true);
        return _awaitsResponse;
    }

    // A server that ends idle connections now and then meets a request on its way. That needs another cure than one that sheds load.
    private IOException HungUp(string cause, Exception? inner) => _hasAnswered
        ? new KeptAliveException(new ConnectionException($"{cause} (kept alive from an earlier request)", inner))
        : new ConnectionException(cause, inner);

    private sealed class KeptAliveException(ConnectionException cause) : IOException(cause.Message, cause);
}

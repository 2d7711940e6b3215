using Swarm.Transport.Errors;

namespace Swarm.Transport.Streams;

/// <summary>Counts what is read for each message of a body, and fails a message that grows past a limit.</summary>
internal sealed class MeteredStream(Stream inner, int limit) : ForwardingStream(inner)
{
    private long _untaken;

    /// <summary>The bytes that were read since the last call.</summary>
    public int Take() => (int)Math.Min(Interlocked.Exchange(ref _untaken, 0), int.MaxValue);

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        // Checked before the read, since what one read brings may be many small messages.
        if (_untaken > limit)
        {
            throw new ConnectionException($"a message is larger than the limit of {limit} bytes (MaxFrameBytes)");
        }

        var read = await base.ReadAsync(buffer, cancellationToken).ConfigureAwait(false);
        _untaken += read;
        return read;
    }
}

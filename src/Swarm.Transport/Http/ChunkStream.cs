using System.Runtime.CompilerServices;
using Swarm.Transport.Buffers;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>An endless body as a plain stream, for a reader that cuts it into messages itself. The first read subscribes.</summary>
/// <param name="body">What to read.</param>
internal sealed class ChunkStream(EndlessContent body) : ForwardingStream(Null)
{
    private const int ChunkBytes = 4096;

    private BodyMessages<byte[]>? _chunks;
    private ReadOnlyMemory<byte> _rest;

    public override bool CanWrite => false;

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        _chunks ??= body.Subscribe(Split, static _ => null);
        if (_rest.IsEmpty && await _chunks.MoveNext(cancellationToken).ConfigureAwait(false))
        {
            _rest = _chunks.Current;
        }

        return _rest.MoveTo(buffer);
    }

    // This is how GetStringAsync and GetByteArrayAsync buffer a body, and their calls must keep their timeout and their classifier.
    public override async Task CopyToAsync(Stream destination, int bufferSize, CancellationToken cancellationToken)
    {
        if (!await body.TryCopyWhole(destination, cancellationToken).ConfigureAwait(false))
        {
            await base.CopyToAsync(destination, bufferSize, cancellationToken).ConfigureAwait(false);
        }
    }

    protected override void Dispose(bool disposing)
    {
        body.Close();
        base.Dispose(disposing);
    }

    private static async IAsyncEnumerable<byte[]> Split(Stream plain, [EnumeratorCancellation] CancellationToken cancellation)
    {
        var buffer = new byte[ChunkBytes];
        while (await plain.ReadAsync(buffer, cancellation).ConfigureAwait(false) is > 0 and var read)
        {
            yield return buffer[..read];
        }
    }
}

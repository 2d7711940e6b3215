using System.Runtime.CompilerServices;
using Swarm.Transport.Errors;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>An endless body as a plain stream, for a reader that cuts it into messages itself.</summary>
internal sealed class ChunkStream(BodyMessages<byte[]> chunks, HttpCall call) : ForwardingStream(Null)
{
    private const int ChunkBytes = 4096;

    private ReadOnlyMemory<byte> _rest;

    public override bool CanWrite => false;

    public static async IAsyncEnumerable<byte[]> Split(Stream body, [EnumeratorCancellation] CancellationToken cancellation)
    {
        var buffer = new byte[ChunkBytes];
        while (await body.ReadAsync(buffer, cancellation).ConfigureAwait(false) is > 0 and var read)
        {
            yield return buffer[..read];
        }
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        if (_rest.IsEmpty && await chunks.MoveNext(cancellationToken).ConfigureAwait(false))
        {
            _rest = chunks.Current;
        }

        var count = Math.Min(buffer.Length, _rest.Length);
        _rest[..count].CopyTo(buffer);
        _rest = _rest[count..];
        return count;
    }

    protected override void Dispose(bool disposing)
    {
        call.Abandon(Endings.CancelledByCaller);
        base.Dispose(disposing);
    }
}

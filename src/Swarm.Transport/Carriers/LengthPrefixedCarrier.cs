using System.Buffers;
using System.Buffers.Binary;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Carriers;

/// <summary>Frames on a byte stream, each behind its length as four big-endian bytes.</summary>
/// <param name="input">What to read.</param>
/// <param name="output">What to write, which may be the same stream.</param>
/// <param name="maxFrameBytes">The largest frame to accept.</param>
/// <param name="endOutput">Tells the peer that nothing more will be written.</param>
/// <param name="abort">Cuts the connection.</param>
internal sealed class LengthPrefixedCarrier(Stream input, Stream output, int maxFrameBytes, Action endOutput, Action abort)
    : StreamCarrier(input, default)
{
    private const int PrefixBytes = sizeof(uint);

    public override async ValueTask Send(ReadOnlyMemory<byte> frame, bool asText)
    {
        var packet = PooledBuffer.Rent();
        BinaryPrimitives.WriteInt32BigEndian(packet.GetSpan(PrefixBytes + frame.Length), frame.Length);
        packet.Advance(PrefixBytes);
        packet.Write(frame.Span);
        await output.WriteAsync(packet.Written).ConfigureAwait(false);
        packet.Return();
    }

    public override async Task Close()
    {
        await EndTls(output).ConfigureAwait(false);
        endOutput();
    }

    public override void Dispose() => abort();

    protected override bool TryTake(ref ReadOnlyMemory<byte> unread, out ReadOnlyMemory<byte> frame)
    {
        frame = default;
        if (!BinaryPrimitives.TryReadUInt32BigEndian(unread.Span, out var length))
        {
            return false;
        }

        if (length > maxFrameBytes)
        {
            throw ConnectionException.FrameTooLarge(maxFrameBytes);
        }

        if (length > unread.Length - PrefixBytes)
        {
            return false;
        }

        frame = unread.Slice(PrefixBytes, (int)length);
        unread = unread[(PrefixBytes + frame.Length)..];
        return true;
    }
}

using System.Buffers;
using System.Buffers.Binary;
using Swarm.Transport.Frames;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Carriers;

/// <summary>Frames on a byte stream, each behind its length as four big-endian bytes.</summary>
/// <param name="input">What to read.</param>
/// <param name="output">What to write, which may be the same stream.</param>
/// <param name="maxFrameBytes">The largest frame to accept.</param>
/// <param name="endOutput">Tells the peer that nothing more will be written.</param>
/// <param name="abort">Cuts the connection.</param>
internal sealed class LengthPrefixedCarrier(Stream input, Stream output, int maxFrameBytes, Action endOutput, Action abort)
    : IFrameCarrier
{
    private const int PrefixBytes = sizeof(uint);
    private const int ReadBytes = 2048;

    public async ValueTask Send(ReadOnlyMemory<byte> frame, bool asText)
    {
        var packet = PooledBuffer.Rent();
        BinaryPrimitives.WriteInt32BigEndian(packet.GetSpan(PrefixBytes + frame.Length), frame.Length);
        packet.Advance(PrefixBytes);
        packet.Write(frame.Span);
        await output.WriteAsync(packet.Written).ConfigureAwait(false);
        packet.Return();
    }

    public async Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        while (true)
        {
            // Waits with no buffer, so that an idle connection holds none.
            _ = await input.ReadAsync(Memory<byte>.Empty).ConfigureAwait(false);
            var buffer = PooledBuffer.Rent();
            do
            {
                var read = await input.ReadAsync(buffer.GetMemory(ReadBytes)).ConfigureAwait(false);
                if (read == 0)
                {
                    throw new ConnectionException(buffer.Length == 0 ? Causes.PeerClosed : $"{Causes.PeerClosed} in the middle of a frame");
                }

                buffer.Advance(read);
                var unread = buffer.Written;
                for (int length; (length = WholeFrameLength(unread.Span)) >= 0; unread = unread[(PrefixBytes + length)..])
                {
                    await onFrame(unread.Slice(PrefixBytes, length)).ConfigureAwait(false);
                }

                buffer.KeepLast(unread.Length);
            }
            while (buffer.Length > 0);

            buffer.Return();
        }
    }

    public Task Close()
    {
        endOutput();
        return Task.CompletedTask;
    }

    public void Dispose() => abort();

    /// <summary>The length of the first frame, or -1 while a part of it is missing.</summary>
    private int WholeFrameLength(ReadOnlySpan<byte> bytes) =>
        !BinaryPrimitives.TryReadUInt32BigEndian(bytes, out var length) ? -1
        : length > maxFrameBytes ? throw ConnectionException.FrameTooLarge(maxFrameBytes)
        : length <= bytes.Length - PrefixBytes ? (int)length
        : -1;
}

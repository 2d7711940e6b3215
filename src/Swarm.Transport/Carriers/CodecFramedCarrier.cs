using Swarm.Transport.Errors;

namespace Swarm.Transport.Carriers;

/// <summary>Frames on a byte stream, which end where the user's protocol says.</summary>
/// <param name="stream">What to read and write.</param>
/// <param name="framing">Finds the end of a frame.</param>
/// <param name="maxFrameBytes">The largest frame to accept.</param>
/// <param name="endOutput">Tells the peer that nothing more will be written.</param>
internal sealed class CodecFramedCarrier(Stream stream, IStreamFraming framing, int maxFrameBytes, Action endOutput)
    : StreamCarrier(stream, default)
{
    private readonly Stream _stream = stream;

    public override ValueTask Send(ReadOnlyMemory<byte> frame, bool asText) => _stream.WriteAsync(frame);

    public override async Task Close()
    {
        await EndTls(_stream).ConfigureAwait(false);
        endOutput();
    }

    public override void Dispose() => _stream.Dispose();

    protected override bool TryTake(ref ReadOnlyMemory<byte> unread, out ReadOnlyMemory<byte> frame)
    {
        frame = default;
        var length = unread.IsEmpty ? 0 : framing.MeasureFrame(unread.Span);
        if (length < 0)
        {
            throw new ConnectionException($"the codec measured a frame as {length} bytes. Return 0 while its length is not known");
        }

        if ((length == 0 ? unread.Length : length) > maxFrameBytes)
        {
            throw ConnectionException.FrameTooLarge(maxFrameBytes);
        }

        if (length == 0 || length > unread.Length)
        {
            return false;
        }

        frame = unread[..length];
        unread = unread[length..];
        return true;
    }
}

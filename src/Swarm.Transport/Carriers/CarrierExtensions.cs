using System.Text.Unicode;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.Carriers;

/// <summary>What lies between a codec's frame and the bytes on the wire.</summary>
internal static class CarrierExtensions
{
    /// <summary>Takes a codec's frame over, and gives it back as it will be sent.</summary>
    /// <exception cref="InvalidDataException">The codec sends text, and this is none. The caller keeps the buffer.</exception>
    public static PooledBuffer Prepare(this IFrameCarrier carrier, PooledBuffer frame, bool isText) =>
        isText && !Utf8.IsValid(frame.Written.Span) ? throw new InvalidDataException("It sends text, but what it wrote is not UTF-8.")
        : carrier is IPackingCarrier packing ? packing.Pack(frame)
        : frame;

    /// <summary>The size on the wire of the frame that the carrier is handing over.</summary>
    public static int WireBytesOf(this IFrameCarrier carrier, ReadOnlyMemory<byte> frame) =>
        (carrier as IPackingCarrier)?.PackedBytes ?? frame.Length;
}

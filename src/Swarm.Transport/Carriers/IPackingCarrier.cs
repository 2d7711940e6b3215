using Swarm.Transport.Buffers;

namespace Swarm.Transport.Carriers;

/// <summary>A carrier whose frames may be compressed on the wire. Those that it hands over are always unpacked.</summary>
internal interface IPackingCarrier
{
    /// <summary>The size on the wire of the frame that is being handed over, or null if it was not compressed.</summary>
    int? PackedBytes { get; }

    /// <summary>
    /// Takes a frame over and gives it back, compressed if that was agreed and is worth it. It is a step apart from the sending, so that
    /// a call knows its bytes before its reply can come.
    /// </summary>
    PooledBuffer Pack(PooledBuffer frame);

    /// <summary>Sends a frame that <see cref="Pack"/> has compressed.</summary>
    ValueTask SendPacked(ReadOnlyMemory<byte> frame, bool asText);
}

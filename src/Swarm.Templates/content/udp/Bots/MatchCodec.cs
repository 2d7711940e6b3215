using System.Buffers;
using System.Buffers.Binary;

namespace MyGame.Load;

// Where the player wants to be. Inputs are numbered, so that the server can ignore one that comes late or twice.
public sealed record Input(int Number, int Position);

// What the server sends on each of its ticks: the newest input that it has applied, and where the player is.
public sealed record Snapshot(int Tick, int LastInput, int Position);

// Turns a message into one datagram, and back. Here every field is four little-endian bytes.
internal sealed class MatchCodec : MessageCodec<Input, Snapshot>
{
    public override void Encode(Input message, IBufferWriter<byte> output)
    {
        var bytes = output.GetSpan(8);
        BinaryPrimitives.WriteInt32LittleEndian(bytes, message.Number);
        BinaryPrimitives.WriteInt32LittleEndian(bytes[4..], message.Position);
        output.Advance(8);
    }

    public override Snapshot Decode(ReadOnlyMemory<byte> frame) => new(
        Tick: BinaryPrimitives.ReadInt32LittleEndian(frame.Span),
        LastInput: BinaryPrimitives.ReadInt32LittleEndian(frame.Span[4..]),
        Position: BinaryPrimitives.ReadInt32LittleEndian(frame.Span[8..]));
}

using System.Buffers;
using Game.Protocol.Realtime;
using Google.Protobuf;

namespace Game.Bots;

/// <summary>The datagrams of a realtime match.</summary>
internal sealed class ArenaCodec : MessageCodec<IMessage, Snapshot>
{
    public override void Encode(IMessage message, IBufferWriter<byte> output)
    {
        output.Write([(byte)(message switch { Join => Opcode.Join, Input => Opcode.Input, _ => Opcode.Leave })]);
        message.WriteTo(output);
    }

    public override Snapshot Decode(ReadOnlyMemory<byte> frame) => Snapshot.Parser.ParseFrom(frame.Span);
}

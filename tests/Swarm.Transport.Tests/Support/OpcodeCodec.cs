using System.Buffers;

namespace Swarm.Transport.Tests.Support;

/// <summary>One byte of opcode, then the message. Replies come in the order of the requests.</summary>
internal sealed class OpcodeCodec : IFrameCodec
{
    public const byte Call = 1;
    public const byte Push = 2;
    public const byte Heartbeat = 3;

    private readonly Queue<long> _waiting = new();

    public void Encode(in OutgoingFrame frame, IBufferWriter<byte> output)
    {
        if (frame is { Step: CallStep.Start, Method.Type: MethodType.Unary })
        {
            var name = frame.Method.Name;
            output.Write([name == "Unary" ? Call : throw new NotSupportedException($"{name} has no opcode.")]);
            output.Write(frame.Payload.Span);
            _waiting.Enqueue(frame.CallId);
        }
    }

    public IncomingFrame Decode(ReadOnlyMemory<byte> frame) => frame.Span[0] switch
    {
        Call => IncomingFrame.Reply(_waiting.Dequeue(), frame[1..]),
        Push => IncomingFrame.Push("/probing.Probe/Download", frame[1..]),
        _ => default,
    };
}

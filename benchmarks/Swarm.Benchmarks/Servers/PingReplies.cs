using System.Buffers;

namespace Swarm.Benchmarks.Servers;

/// <summary>Turns a client's WebSocket frames into the server's. It takes only whole frames of under 126 bytes, as a Ping is.</summary>
internal sealed class PingReplies
{
    private const byte Binary = 0x82;
    private const byte Close = 0x88;
    private const byte Ping = 0x89;
    private const byte Pong = 0x8A;
    private const int HeaderBytes = 6;

    // The tags of protos/swarm/envelope.proto.
    private const byte CallId = 0x08;
    private const byte Payload = 0x22;
    private const byte Status = 0x2A;
    private const byte HasLength = 0x02;

    private readonly ArrayBufferWriter<byte> _output = new();

    public long Answered { get; private set; }

    /// <returns>Bytes that are valid until the next call.</returns>
    public ReadOnlySpan<byte> To(Span<byte> frames)
    {
        _output.ResetWrittenCount();
        while (!frames.IsEmpty)
        {
            var body = frames.Slice(HeaderBytes, frames[1] & 0x7F);
            Unmask(body, frames[2..HeaderBytes]);
            if (frames[0] is Ping or Close)
            {
                _output.Write([frames[0] == Ping ? Pong : Close, (byte)body.Length, .. body]);
            }
            else if (frames[0] == Binary)
            {
                Echo(body);
            }

            frames = frames[(HeaderBytes + body.Length)..];
        }

        return _output.WrittenSpan;
    }

    private static void Unmask(Span<byte> body, ReadOnlySpan<byte> mask)
    {
        for (var i = 0; i < body.Length; i++)
        {
            body[i] ^= mask[i & 3];
        }
    }

    // The reply is the request's id and payload, with an empty status. A frame with no payload, such as a cancellation, gets none.
    private void Echo(ReadOnlySpan<byte> envelope)
    {
        var reply = _output.GetSpan(envelope.Length + 4);
        var (end, isCall) = (2, false);
        while (!envelope.IsEmpty)
        {
            var tag = envelope[0];
            var length = 2 + ((tag & HasLength) != 0 ? envelope[1] : envelope[1..].IndexOfAnyInRange<byte>(0, 0x7F));
            if (tag is CallId or Payload)
            {
                envelope[..length].CopyTo(reply[end..]);
                (end, isCall) = (end + length, isCall || tag == Payload);
            }

            envelope = envelope[length..];
        }

        if (isCall)
        {
            (reply[0], reply[1], reply[end], reply[end + 1]) = (Binary, (byte)end, Status, 0);
            _output.Advance(end + 2);
            Answered++;
        }
    }
}

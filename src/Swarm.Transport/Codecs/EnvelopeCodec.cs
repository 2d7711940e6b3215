using System.Buffers;
using Grpc.Core;

namespace Swarm.Transport.Codecs;

/// <summary>The client's side of Swarm's own envelope.</summary>
internal sealed class EnvelopeCodec : IFrameCodec
{
    public static EnvelopeCodec Instance { get; } = new();

    public void Encode(in OutgoingFrame frame, IBufferWriter<byte> output) => new Envelope(frame.CallId)
    {
        Method = frame.Step == CallStep.Start ? frame.Method.FullName : null,
        Headers = frame.AllHeaders(),
        Payload = frame.Message is null ? default(ReadOnlyMemory<byte>?) : frame.Payload,
        Status = frame.Step == CallStep.Cancel ? new Status(StatusCode.Cancelled, "") : null,
        EndOfRequests = frame is { Step: CallStep.EndOfRequests } or { Step: CallStep.Start, Message: not null },
        TimeoutMs = frame.Timeout is { } left ? Math.Max(1, (long)Math.Ceiling(left.TotalMilliseconds)) : 0,
        Credit = frame.Credit,
    }.WriteTo(output);

    public IncomingFrame Decode(ReadOnlyMemory<byte> frame)
    {
        var envelope = Envelope.Parse(frame);
        return new IncomingFrame
        {
            CallId = envelope.CallId,
            Headers = envelope.Headers,
            Payload = envelope.Payload,
            Status = envelope.Status,
            Trailers = envelope.Trailers,
            Credit = envelope.Credit,
        };
    }
}

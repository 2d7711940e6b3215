using System.Buffers;
using Grpc.Core;

namespace Swarm.Transport.Codecs;

/// <summary>The client's side of Swarm's own envelope.</summary>
internal sealed class EnvelopeCodec : IFrameCodec
{
    public static EnvelopeCodec Instance { get; } = new();

    public void Encode(in OutgoingFrame frame, IBufferWriter<byte> output)
    {
        var envelope = new EnvelopeWriter(output, frame.CallId);
        if (frame.Step == CallStep.Start)
        {
            envelope.Method(frame.Method.FullName);
            envelope.Headers(frame.Headers);
            envelope.Header("authorization", "Bearer "u8, frame.Token);
            envelope.Header(TraceHeaders.Parent, [], frame.TraceParent);
        }

        if (frame.Message is not null)
        {
            envelope.Payload(frame.Payload.Span);
        }

        if (frame.Step == CallStep.Cancel)
        {
            envelope.Status(new Status(StatusCode.Cancelled, ""));
        }

        envelope.EndOfRequests(frame is { Step: CallStep.EndOfRequests } or { Step: CallStep.Start, Message: not null });
        envelope.Timeout(frame.Timeout);
        envelope.Credit(frame.Credit);
    }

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

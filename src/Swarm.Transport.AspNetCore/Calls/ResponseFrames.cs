using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Codecs;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>Writes the server's frames of one call: headers at most once and first, and nothing after the status.</summary>
internal sealed class ResponseFrames(ICallConnection connection, long callId)
{
    private readonly Lock _gate = new();

    public bool HasBegun { get; private set; }

    public bool HasEnded { get; private set; }

    /// <summary>Sends one frame, unless the call has ended, and returns the payload's buffer.</summary>
    public void Send(
        Metadata? headers = null, PooledBuffer? payload = null, Status? status = null, Metadata? trailers = null, int credit = 0)
    {
        lock (_gate)
        {
            if (!HasEnded)
            {
                var frame = PooledBuffer.Rent();
                var envelope = new Envelope(callId) { Headers = headers, Payload = payload?.Written, Status = status, Credit = credit };
                (envelope with { Trailers = status is null ? null : trailers }).WriteTo(frame);
                connection.Enqueue(frame);
                HasBegun |= credit == 0;
                HasEnded = status is not null;
            }
        }

        payload?.Return();
        connection.Flush();
    }

    /// <summary>The client has gone, and wants no more frames.</summary>
    public void Mute()
    {
        lock (_gate)
        {
            HasEnded = true;
        }
    }
}

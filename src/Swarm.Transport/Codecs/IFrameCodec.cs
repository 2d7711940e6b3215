using System.Buffers;

namespace Swarm.Transport;

/// <summary>
/// Maps calls, replies and pushes to the frames of your own protocol. Swarm keeps the socket, correlation, deadlines, counting and
/// tracing. Each connection has its own codec, whose methods are never called at the same time, so it may keep state.
/// </summary>
public interface IFrameCodec
{
    /// <summary>Whether frames go out as WebSocket text messages. Both kinds are accepted coming in.</summary>
    bool SendsText => false;

    /// <summary>
    /// Writes the frame for one step of a call. Writing nothing sends nothing; a stream that starts with nothing is accepted at once
    /// and receives <see cref="IncomingFrame.Push"/>es. An exception fails that call.
    /// </summary>
    void Encode(in OutgoingFrame frame, IBufferWriter<byte> output);

    /// <summary>Says what a frame means. An exception marks it as malformed, which ends the connection.</summary>
    /// <param name="frame">A whole frame. Its memory may be passed on in the result, but not kept.</param>
    IncomingFrame Decode(ReadOnlyMemory<byte> frame);
}

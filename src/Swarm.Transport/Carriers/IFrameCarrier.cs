namespace Swarm.Transport;

/// <summary>
/// Carries whole frames in both directions, reliably and in order. Disposing cuts it at once, and must end a pending
/// <see cref="Send"/> or <see cref="Receive"/>; it may be disposed from any thread, more than once.
/// </summary>
public interface IFrameCarrier : IDisposable
{
    /// <summary>Sends one frame. Only one send is pending at a time.</summary>
    /// <param name="frame">Valid until the send completes.</param>
    /// <param name="asText">Whether it is UTF-8 text, for carriers that tell the difference.</param>
    ValueTask Send(ReadOnlyMemory<byte> frame, bool asText);

    /// <summary>Reads until the connection ends, and then returns or throws an exception that names the cause. Called once.</summary>
    /// <param name="onFrame">Gets each frame, whose memory must stay valid until it completes. Await it before reading on.</param>
    Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame);

    /// <summary>Tells the peer that this side is leaving. <see cref="Receive"/> ends when the peer has left too.</summary>
    Task Close();
}

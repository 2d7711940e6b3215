using Swarm.Abstractions;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Frames;

/// <summary>
/// Bounds what a connection has in its bot's inbox. After each stretch of frames it posts a marker, and reads on only once the
/// marker before that one has been delivered, so the reader is at most two stretches ahead and counts nothing per delivery.
/// </summary>
internal struct ReadAhead
{
    private const int StretchBytes = 1 << 20;
    private const int BytesPerFrame = 256;

    private Task? _lastMarker;
    private int _bytes;

    /// <summary>Counts a frame. Completes when the next one may be read.</summary>
    public Task Count(int frameBytes, Session session)
    {
        _bytes += frameBytes + BytesPerFrame;
        if (_bytes < StretchBytes)
        {
            return Task.CompletedTask;
        }

        var awaited = _lastMarker ?? Task.CompletedTask;
        (_bytes, _lastMarker) = (0, PostMarker(session));
        return awaited;
    }

    private static Task PostMarker(Session session)
    {
        var marker = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);

        // Datagrams never wait for a black hole to end, and their lane has a bound of its own.
        if (session.Bot.Faults is { } faults && !session.Endpoint.IsDatagram)
        {
            session.Downlink(faults).Pass(MessageKind.Reply, null, 0, _ => session.Bot.Post(marker.SetResult));
        }
        else
        {
            session.Bot.Post(marker.SetResult);
        }

        return marker.Task;
    }
}

namespace Swarm.Abstractions;

/// <summary>
/// What the sockets that a bot has lent to client libraries have been through. The libraries' calls and pushes read from it whether
/// they have been delayed already, and by how much.
/// </summary>
internal sealed class LentTraffic(TimeProvider time)
{
    // A library hands over what it has read at once, or in its next frame. A push that comes later is from another source.
    private static readonly TimeSpan HandOver = TimeSpan.FromSeconds(2);

    private readonly Lock _gate = new();
    private (long EnteredAt, long Delay) _sent = (long.MinValue, 0);
    private (long EnteredAt, long Delay) _received = (long.MinValue, 0);
    private (long EnteredAt, long Delay) _connected = (long.MinValue, 0);
    private long _lastWriteAt = long.MinValue;

    public LibraryRoutes Routes { get; } = new();

    public void NoteWrite() => Volatile.Write(ref _lastWriteAt, time.GetTimestamp());

    public void NoteConnected(long delay) => Note(ref _connected, delay);

    public void NoteArrived(MessageKind kind, long delay) => Note(ref kind == MessageKind.Request ? ref _sent : ref _received, delay);

    /// <summary>The delay of one round trip since <paramref name="start"/>, or null if no socket has been written to since.</summary>
    public long? DelayOfCall(long start)
    {
        lock (_gate)
        {
            var ended = _connected.EnteredAt + _connected.Delay;
            return Volatile.Read(ref _lastWriteAt) < start ? null
                : (_sent.EnteredAt >= start ? _sent.Delay : 0) + (_received.EnteredAt >= start ? _received.Delay : 0)
                    + (ended >= start ? Math.Min(_connected.Delay, ended - start) : 0);
        }
    }

    /// <summary>The delay of what was read last, or null if a push that is handed over now cannot have come through Swarm.</summary>
    public long? DelayOfPush()
    {
        lock (_gate)
        {
            var (enteredAt, delay) = _received;
            return enteredAt != long.MinValue && time.GetElapsedTime(enteredAt + delay) < HandOver ? delay : null;
        }
    }

    private void Note(ref (long EnteredAt, long Delay) last, long delay)
    {
        lock (_gate)
        {
            last = (time.GetTimestamp() - delay, delay);
        }
    }
}

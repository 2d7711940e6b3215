using System.Net;

namespace Swarm.Transport.Polling;

/// <summary>
/// The system calls on one socket, none of which waits. Each gives its result, or its error number below zero. Once the socket is closed
/// its number may be another's, so <see cref="Retire"/> waits for the calls under way and refuses later ones.
/// </summary>
internal struct Descriptor(int number)
{
    private const int Retired = 1 << 30;

    private int _users;

    public readonly int Number => number;

    public bool IsRetired => Volatile.Read(ref _users) >= Retired;

    public int Connect(SocketAddress address) =>
        Exit(Enter() ? Linux.OrError(Linux.Connect(number, address.Buffer.Span, address.Size)) : -Linux.Cancelled);

    public int Send(ReadOnlySpan<byte> bytes) =>
        Exit(Enter() ? Linux.OrError(Linux.Send(number, bytes, bytes.Length, Linux.NoSignal)) : -Linux.Cancelled);

    /// <param name="buffer">Where to put the bytes.</param>
    /// <param name="flags">0, or <see cref="Linux.Peek"/>.</param>
    /// <param name="arrivedAt">When the last of them had reached the machine, if the kernel says.</param>
    public unsafe int Receive(Span<byte> buffer, int flags, out long? arrivedAt)
    {
        fixed (byte* start = buffer)
        {
            var (piece, stamp) = (new Linux.Piece { Start = start, Length = buffer.Length }, default(Linux.Timestamp));
            var message = new Linux.Message { Pieces = &piece, PieceCount = 1, Control = &stamp, ControlLength = sizeof(Linux.Timestamp) };
            var result = Exit(Enter() ? Linux.OrError(Linux.Receive(number, &message, flags)) : -Linux.Cancelled);
            arrivedAt = stamp.Type == Linux.ReceiveTimestamps ? ArrivalClock.TimestampOf(stamp.Seconds, stamp.Nanoseconds) : null;
            return result;
        }
    }

    public void Retire()
    {
        Interlocked.Or(ref _users, Retired);
        for (var wait = default(SpinWait); Volatile.Read(ref _users) != Retired;)
        {
            wait.SpinOnce();
        }
    }

    private bool Enter() => Interlocked.Increment(ref _users) < Retired;

    private int Exit(int result)
    {
        Interlocked.Decrement(ref _users);
        return result;
    }
}

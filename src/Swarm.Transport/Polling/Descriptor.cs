using System.Net;
using System.Net.Sockets;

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

    /// <summary>Makes the socket's calls return at once, and has the kernel note when something arrives.</summary>
    public static Descriptor Adopt(Socket socket)
    {
        var descriptor = new Descriptor((int)socket.Handle);
        socket.Blocking = false;
        socket.SetRawSocketOption(Linux.SocketLevel, Linux.ReceiveTimestamps, [1, 0, 0, 0]);
        return descriptor;
    }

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
            var message = MessageOf(&piece, &stamp);
            var result = Exit(Enter() ? Linux.OrError(Linux.Receive(number, &message, flags)) : -Linux.Cancelled);
            arrivedAt = ArrivalIn(stamp);
            return result;
        }
    }

    /// <summary>Reads the datagrams that are there, at most one for each item of <paramref name="received"/>, and counts them.</summary>
    /// <param name="buffers">Datagram n is put at n times <paramref name="each"/>.</param>
    /// <param name="each">The room for one.</param>
    /// <param name="received">Gets their lengths, and when they had reached the machine.</param>
    public unsafe int ReceiveDatagrams(Span<byte> buffers, int each, Span<(int Length, long? ArrivedAt)> received)
    {
        var pieces = stackalloc Linux.Piece[received.Length];
        var stamps = stackalloc Linux.Timestamp[received.Length];
        var messages = stackalloc Linux.OneOfMany[received.Length];
        fixed (byte* start = buffers[..(received.Length * each)])
        {
            for (var index = 0; index < received.Length; index++)
            {
                pieces[index] = new() { Start = start + (index * each), Length = each };
                messages[index].Message = MessageOf(pieces + index, stamps + index);
            }

            var count = Exit(Enter() ? Linux.OrError(Linux.ReceiveMany(number, messages, received.Length, 0, null)) : -Linux.Cancelled);
            for (var index = 0; index < count; index++)
            {
                received[index] = (messages[index].Length, ArrivalIn(stamps[index]));
            }

            return count;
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

    private static unsafe Linux.Message MessageOf(Linux.Piece* piece, Linux.Timestamp* stamp) =>
        new() { Pieces = piece, PieceCount = 1, Control = stamp, ControlLength = sizeof(Linux.Timestamp) };

    private static long? ArrivalIn(in Linux.Timestamp stamp) =>
        stamp.Type == Linux.ReceiveTimestamps ? ArrivalClock.TimestampOf(stamp.Seconds, stamp.Nanoseconds) : null;

    private bool Enter() => Interlocked.Increment(ref _users) < Retired;

    private int Exit(int result)
    {
        Interlocked.Decrement(ref _users);
        return result;
    }
}

using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Swarm.Transport.Polling;

/// <summary>The system calls that a <see cref="Poller"/> and its sockets need, as Linux has them on x64 and Arm64.</summary>
internal static unsafe partial class Linux
{
    public const int WouldBlock = 11;
    public const int AlreadyConnecting = 114;
    public const int Connecting = 115;
    public const int Cancelled = 125;

    public const int Peek = 0x2;
    public const int NoSignal = 0x4000;
    public const int CloseOnExec = 0x80000;

    public const int SocketLevel = 1;
    public const int ReceiveTimestamps = 35;

    public const int EpollAdd = 1;
    public const int EpollModify = 3;

    private const string Library = "libc";

    public static bool IsSupported =>
        OperatingSystem.IsLinux() && RuntimeInformation.ProcessArchitecture is Architecture.X64 or Architecture.Arm64;

    /// <summary>The size of an <c>epoll_event</c> in 32-bit words. It is packed on x64, and its data is its last two words on both.</summary>
    public static int EventWords { get; } = RuntimeInformation.ProcessArchitecture == Architecture.X64 ? 3 : 4;

    /// <summary>What a system call has just returned, or its error number below zero.</summary>
    public static int OrError(nint result) => result >= 0 ? (int)result : -Marshal.GetLastSystemError();

    /// <summary>The exception that the runtime's own sockets throw for an error number.</summary>
    public static SocketException ErrorOf(int number)
    {
        Marshal.SetLastPInvokeError(number);
        return new SocketException();
    }

    [LibraryImport(Library, EntryPoint = "epoll_create1")]
    public static partial int EpollCreate(int flags);

    [LibraryImport(Library, EntryPoint = "epoll_ctl")]
    public static partial int EpollControl(int epoll, int operation, int descriptor, ReadOnlySpan<int> wanted);

    [LibraryImport(Library, EntryPoint = "epoll_wait")]
    public static partial int EpollWait(int epoll, Span<int> events, int most, int milliseconds);

    [LibraryImport(Library, EntryPoint = "connect")]
    public static partial int Connect(int socket, ReadOnlySpan<byte> address, int length);

    [LibraryImport(Library, EntryPoint = "send")]
    public static partial nint Send(int socket, ReadOnlySpan<byte> bytes, nint length, int flags);

    [LibraryImport(Library, EntryPoint = "recvmsg")]
    public static partial nint Receive(int socket, Message* message, int flags);

    [LibraryImport(Library, EntryPoint = "recvmmsg")]
    public static partial int ReceiveMany(int socket, OneOfMany* messages, int most, int flags, void* timeout);

    /// <summary>An <c>mmsghdr</c>.</summary>
    public struct OneOfMany
    {
        public Message Message;
        public int Length;
    }

    /// <summary>A <c>msghdr</c>.</summary>
    public struct Message
    {
        public void* Sender;
        public nint SenderLength;
        public Piece* Pieces;
        public nint PieceCount;
        public Timestamp* Control;
        public nint ControlLength;
        public nint Flags;
    }

    /// <summary>An <c>iovec</c>.</summary>
    public struct Piece
    {
        public byte* Start;
        public nint Length;
    }

    /// <summary>A <c>cmsghdr</c> with the <c>timespec</c> of <see cref="ReceiveTimestamps"/>, which is a time of day.</summary>
    public struct Timestamp
    {
        public nint Length;
        public int Level;
        public int Type;
        public long Seconds;
        public long Nanoseconds;
    }
}

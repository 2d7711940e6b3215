using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Swarm.Benchmarks.Polling;

/// <summary>A blocking socket on which a read or a write is one system call, with none of the runtime's bookkeeping around it.</summary>
internal sealed class DirectStream(Socket socket) : NetworkStream(socket, ownsSocket: true)
{
    private readonly int _descriptor = (int)socket.Handle;

    /// <returns>0 if the connection has ended, also by an error.</returns>
    public override int Read(Span<byte> buffer) =>
        (int)Math.Max(0, Receive(_descriptor, ref MemoryMarshal.GetReference(buffer), buffer.Length, 0));

    // A send that fails shows at the next read.
    public override void Write(ReadOnlySpan<byte> buffer) =>
        _ = Send(_descriptor, ref MemoryMarshal.GetReference(buffer), buffer.Length, 0);

    [DllImport("libc", EntryPoint = "recv")]
    private static extern nint Receive(int descriptor, ref byte buffer, nint length, int flags);

    [DllImport("libc", EntryPoint = "send")]
    private static extern nint Send(int descriptor, ref byte buffer, nint length, int flags);
}

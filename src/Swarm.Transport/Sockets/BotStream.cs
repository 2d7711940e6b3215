using System.Net.Sockets;
using Swarm.Abstractions;

namespace Swarm.Transport.Sockets;

/// <summary>A bot's socket, with the faults that act on bytes: a black hole, which must swallow pings too, and a slow reader.</summary>
/// <param name="socket">A connected socket, which this stream closes.</param>
/// <param name="bot">Null for a socket that bots share.</param>
internal sealed class BotStream(Socket socket, BotContext? bot) : NetworkStream(socket, ownsSocket: false)
{
    private const int SlowReadBytes = 1024;

    private TaskCompletionSource? _closing;
    private int _closed;

    /// <summary>False where a reader of whole frames slows itself down.</summary>
    public bool PacesReads { get; set; } = true;

    /// <summary>Called once, from any thread.</summary>
    public Action? Closed { get; set; }

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        bot?.Network is { } network ? ReadThrough(network, buffer, cancellationToken) : base.ReadAsync(buffer, cancellationToken);

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
        bot?.Network is { Reachable.IsCompleted: false } network
            ? WriteLater(network, buffer, cancellationToken)
            : base.WriteAsync(buffer, cancellationToken);

    protected override void Dispose(bool disposing)
    {
        if (disposing && Interlocked.Exchange(ref _closed, 1) == 0)
        {
            // A reset leaves no socket in TIME_WAIT, which would cap a generator at about 470 new connections a second.
            Socket.Close(timeout: 0);
            _closing?.TrySetResult();
            Closed?.Invoke();
        }

        base.Dispose(disposing);
    }

    private async ValueTask<int> ReadThrough(BotNetwork network, Memory<byte> buffer, CancellationToken cancellation)
    {
        var slow = PacesReads && network.ReadBytesPerSecond is not null;
        var room = slow ? buffer[..Math.Min(buffer.Length, SlowReadBytes)] : buffer;
        var read = await base.ReadAsync(room, cancellation).ConfigureAwait(false);
        await UnlessClosed(slow ? network.PaceRead(read) : Task.CompletedTask, cancellation).ConfigureAwait(false);
        await UnlessClosed(network.Reachable, cancellation).ConfigureAwait(false);
        return read;
    }

    private async ValueTask WriteLater(BotNetwork network, ReadOnlyMemory<byte> buffer, CancellationToken cancellation)
    {
        await UnlessClosed(network.Reachable, cancellation).ConfigureAwait(false);
        await base.WriteAsync(buffer, cancellation).ConfigureAwait(false);
    }

    private async ValueTask UnlessClosed(Task fault, CancellationToken cancellation)
    {
        if (fault.IsCompleted)
        {
            return;
        }

        Interlocked.CompareExchange(ref _closing, new(TaskCreationOptions.RunContinuationsAsynchronously), null);
        ObjectDisposedException.ThrowIf(_closed != 0, this);
        await Task.WhenAny(fault, _closing.Task).WaitAsync(cancellation).ConfigureAwait(false);
        ObjectDisposedException.ThrowIf(_closed != 0, this);
    }
}

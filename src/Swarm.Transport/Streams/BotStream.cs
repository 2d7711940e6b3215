using System.Net.Sockets;
using Swarm.Abstractions;

namespace Swarm.Transport.Streams;

/// <summary>A bot's socket, with the faults that act on bytes: a black hole, which must swallow pings too, and a slow reader.</summary>
/// <param name="socket">A connected socket, which this stream closes.</param>
/// <param name="bot">Null for a socket that bots share.</param>
internal sealed class BotStream(Socket socket, BotWire? bot) : NetworkStream(socket, ownsSocket: false)
{
    private const int SlowReadBytes = 1024;

    private TaskCompletionSource? _closing;
    private int _closed;

    /// <summary>False where a reader of whole frames slows itself down.</summary>
    public bool PacesReads { get; set; } = true;

    /// <summary>Called once, from any thread.</summary>
    public Action? Closed { get; set; }

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        bot?.Faults is { } faults ? ReadThrough(faults, buffer, cancellationToken) : base.ReadAsync(buffer, cancellationToken);

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
        bot?.Faults is { Reachable.IsCompleted: false } faults
            ? WriteLater(faults, buffer, cancellationToken)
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

    private async ValueTask<int> ReadThrough(WireFaults faults, Memory<byte> buffer, CancellationToken cancellation)
    {
        var slow = PacesReads && faults.SlowsReads;
        var room = slow ? buffer[..Math.Min(buffer.Length, SlowReadBytes)] : buffer;
        var read = await base.ReadAsync(room, cancellation).ConfigureAwait(false);
        await UnlessClosed(slow ? faults.PaceRead(read) : Task.CompletedTask, cancellation).ConfigureAwait(false);
        await UnlessClosed(faults.Reachable, cancellation).ConfigureAwait(false);
        return read;
    }

    private async ValueTask WriteLater(WireFaults faults, ReadOnlyMemory<byte> buffer, CancellationToken cancellation)
    {
        await UnlessClosed(faults.Reachable, cancellation).ConfigureAwait(false);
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

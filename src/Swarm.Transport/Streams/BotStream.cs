using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Streams;

/// <summary>A bot's socket, with the faults that act on bytes: a black hole, which must swallow pings too, and a slow reader.</summary>
/// <param name="driver">A connected socket, which this stream closes.</param>
/// <param name="bot">Null for a socket that bots share.</param>
internal sealed class BotStream(SocketDriver driver, BotWire? bot) : AsyncStream
{
    private const int SlowReadBytes = 1024;

    private TaskCompletionSource? _closing;
    private volatile TaskCompletionSource? _closed;
    private bool _resets;

    public SocketDriver Driver => driver;

    public Socket Socket => driver.Socket;

    /// <summary>False where a reader of whole frames slows itself down.</summary>
    public bool PacesReads { get; set; } = true;

    /// <summary>Called once, from any thread.</summary>
    public Action? Closed { get; set; }

    /// <summary>The TLS with the server, whose own goodbye goes ahead of an orderly close.</summary>
    public TlsStream? Tls { get; set; }

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        ObjectDisposedException.ThrowIf(_closed is not null, this);
        return bot?.Faults is { } faults ? ReadThrough(faults, buffer, cancellationToken) : driver.Read(buffer, cancellationToken);
    }

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        // TLS says its goodbye when the stream has been disposed, and only its socket is still open.
        ObjectDisposedException.ThrowIf(_closed is not null && Tls is null, this);
        return bot?.Faults is { Reachable.IsCompleted: false } faults
            ? WriteLater(faults, buffer, cancellationToken)
            : driver.Write(buffer, cancellationToken);
    }

    /// <summary>Disposes it, and completes once the socket is closed, whichever thread was the first to ask for that.</summary>
    public Task CloseFully()
    {
        Dispose();
        return _closed!.Task;
    }

    /// <summary>Cuts the connection with no goodbye, where disposing closes it in order.</summary>
    public void Reset()
    {
        _resets = true;
        Dispose();
    }

    protected override void Dispose(bool disposing)
    {
        if (disposing && _closed is null && Interlocked.CompareExchange(ref _closed, new(), null) is null)
        {
            _ = CloseSocket(isOrderly: !_resets && PortBudget.OfMachine.TryCloseInOrder());
            _closing?.TrySetResult();
            Closed?.Invoke();
        }

        base.Dispose(disposing);
    }

    private async Task CloseSocket(bool isOrderly)
    {
        if (isOrderly && Tls is { } tls)
        {
            await tls.SayGoodbye().ConfigureAwait(false);
        }

        try
        {
            driver.Close(resets: !(isOrderly && TrySendEnd()));
        }
        finally
        {
            _closed!.SetResult();
        }
    }

    // Without this, the runtime resets a socket that is closed while a read is pending.
    private bool TrySendEnd()
    {
        try
        {
            Socket.Shutdown(SocketShutdown.Send);
            return true;
        }
        catch (SocketException)
        {
            return false;
        }
    }

    private async ValueTask<int> ReadThrough(WireFaults faults, Memory<byte> buffer, CancellationToken cancellation)
    {
        var slow = PacesReads && faults.SlowsReads;
        var room = slow ? buffer[..Math.Min(buffer.Length, SlowReadBytes)] : buffer;
        var read = await driver.Read(room, cancellation).ConfigureAwait(false);
        await UnlessClosed(slow ? faults.PaceRead(read) : Task.CompletedTask, cancellation).ConfigureAwait(false);
        await UnlessClosed(faults.Reachable, cancellation).ConfigureAwait(false);
        return read;
    }

    private async ValueTask WriteLater(WireFaults faults, ReadOnlyMemory<byte> buffer, CancellationToken cancellation)
    {
        await UnlessClosed(faults.Reachable, cancellation).ConfigureAwait(false);
        await driver.Write(buffer, cancellation).ConfigureAwait(false);
    }

    private async ValueTask UnlessClosed(Task fault, CancellationToken cancellation)
    {
        if (fault.IsCompleted)
        {
            return;
        }

        Interlocked.CompareExchange(ref _closing, new(TaskCreationOptions.RunContinuationsAsynchronously), null);
        ObjectDisposedException.ThrowIf(_closed is not null, this);
        await Task.WhenAny(fault, _closing.Task).WaitAsync(cancellation).ConfigureAwait(false);
        ObjectDisposedException.ThrowIf(_closed is not null, this);
    }
}

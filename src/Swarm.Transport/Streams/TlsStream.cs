using System.Diagnostics.CodeAnalysis;
using System.Net.Security;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Streams;

/// <summary>
/// TLS that ends with its <c>close_notify</c>, without which a server cannot tell the end from a connection that was cut short.
/// <see cref="SslStream"/> sends none when it is disposed, and must not make one while another thread decrypts or encrypts.
/// </summary>
/// <param name="inner">The socket, or a tunnel on it.</param>
/// <param name="socket">Decides whether the close is an orderly one, and then calls <see cref="SayGoodbye"/>.</param>
[SuppressMessage("Usage", "CA2213", Justification = "The token source has no timer, and a read may still hold its token.")]
internal sealed class TlsStream(Stream inner, BotStream socket) : SslStream(inner)
{
    // For a write that is under way, to a peer that may have stopped reading.
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

    private readonly CancellationTokenSource _closing = new();
    private TaskCompletionSource? _idle;
    private int _operations;

    /// <summary>Ends the pending read, and sends the alert. It ends in a bounded time, and never throws.</summary>
    public Task SayGoodbye() => BoundedWait.IgnoringErrors(Patience, ShutDownOnceIdle());

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        using var either = cancellationToken.CanBeCanceled
            ? CancellationTokenSource.CreateLinkedTokenSource(cancellationToken, _closing.Token)
            : null;
        Enter();
        try
        {
            return await base.ReadAsync(buffer, (either ?? _closing).Token).ConfigureAwait(false);
        }
        catch (OperationCanceledException)
        {
            cancellationToken.ThrowIfCancellationRequested();
            throw Closed();
        }
        finally
        {
            Exit();
        }
    }

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder))]
    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        Enter();
        try
        {
            await base.WriteAsync(buffer, cancellationToken).ConfigureAwait(false);
        }
        finally
        {
            Exit();
        }
    }

    public override async ValueTask DisposeAsync()
    {
        await socket.CloseFully().ConfigureAwait(false);
        await base.DisposeAsync().ConfigureAwait(false);
    }

    protected override void Dispose(bool disposing)
    {
        // Another thread may have begun the close, and still needs this stream for the goodbye.
        if (disposing && socket.CloseFully() is { IsCompleted: false } closing)
        {
            _ = closing.ContinueWith(_ => Dispose(), TaskScheduler.Default);
        }
        else
        {
            base.Dispose(disposing);
        }
    }

    // What a socket's own read throws when it is closed.
    private static IOException Closed() => new("The connection has been closed.", new SocketException((int)SocketError.OperationAborted));

    private async Task ShutDownOnceIdle()
    {
        lock (_closing)
        {
            _idle = _operations == 0 ? null : new(TaskCreationOptions.RunContinuationsAsynchronously);
            _ = _closing.CancelAsync();
        }

        await (_idle?.Task ?? Task.CompletedTask).ConfigureAwait(false);
        await ShutdownAsync().ConfigureAwait(false);
    }

    private void Enter()
    {
        lock (_closing)
        {
            _operations += _closing.IsCancellationRequested ? throw Closed() : 1;
        }
    }

    private void Exit()
    {
        lock (_closing)
        {
            if (--_operations == 0)
            {
                _idle?.TrySetResult();
            }
        }
    }
}

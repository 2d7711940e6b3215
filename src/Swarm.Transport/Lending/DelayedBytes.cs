using System.Threading.Channels;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.Lending;

/// <summary>The bytes of one direction of a lent connection that are in the bot's faulty network. One writes, and one reads.</summary>
/// <param name="line">Says when each piece comes out.</param>
/// <param name="kind">The direction.</param>
/// <param name="botEnded">From then on nothing is delayed, so that what a library wrote last still reaches the server.</param>
internal sealed class DelayedBytes(LentLine line, MessageKind kind, Task botEnded)
{
    public const int PieceBytes = 4096;

    // Like a TCP window, this makes a writer wait once 4 MiB are under way.
    private const int MaxPieces = 1024;

    private readonly Channel<(byte[] Bytes, Task Arrived)> _pieces = Channel.CreateBounded<(byte[], Task)>(MaxPieces);
    private readonly TaskCompletionSource _aborted = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private ReadOnlyMemory<byte> _unread;
    private Task? _endArrived;
    private volatile Exception? _error;

    public async ValueTask Write(ReadOnlyMemory<byte> bytes, CancellationToken cancellation)
    {
        while (!bytes.IsEmpty)
        {
            var piece = bytes[..Math.Min(bytes.Length, PieceBytes)].ToArray();
            if (!await _pieces.Writer.WaitToWriteAsync(cancellation).ConfigureAwait(false)
                || !_pieces.Writer.TryWrite((piece, line.Pass(kind, piece.Length))))
            {
                throw Failure();
            }

            bytes = bytes[piece.Length..];
        }
    }

    /// <summary>Ends the stream behind what is under way, with an error or in order.</summary>
    public void End(Exception? error = null)
    {
        _error ??= error;
        _endArrived ??= line.Pass(kind, 0);
        _pieces.Writer.TryComplete();
    }

    /// <summary>Fails reads and writes now, and loses what is under way.</summary>
    public void Abort(Exception error)
    {
        _error = error;
        _aborted.TrySetResult();
        _pieces.Writer.TryComplete();
    }

    public async ValueTask<int> Read(Memory<byte> buffer, CancellationToken cancellation)
    {
        if (_unread.IsEmpty)
        {
            await _pieces.Reader.WaitToReadAsync(cancellation).ConfigureAwait(false);
            var hasMore = _pieces.Reader.TryPeek(out var next);
            if ((hasMore ? next.Arrived : _endArrived) is { IsCompleted: false } arrived)
            {
                await Task.WhenAny(arrived, botEnded, _aborted.Task).WaitAsync(cancellation).ConfigureAwait(false);
            }

            if (!hasMore || _aborted.Task.IsCompleted)
            {
                return _error is null ? 0 : throw Failure();
            }

            _pieces.Reader.TryRead(out _);
            _unread = next.Bytes;
        }

        return _unread.MoveTo(buffer);
    }

    private IOException Failure() => new(_error?.Message ?? "The connection has been closed.", _error);
}

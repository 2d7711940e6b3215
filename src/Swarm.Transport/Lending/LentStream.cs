using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Lending;

/// <summary>
/// A connection of the bot that a client library reads and writes. Its bytes are counted, and once the bot has faults they are copied
/// through <see cref="DelayedBytes"/>, so that a latency delays each of them and holds none of the others back.
/// </summary>
/// <param name="inner">The connection, above any TLS.</param>
/// <param name="bot">Whose it is.</param>
/// <param name="row">Where its bytes are counted.</param>
/// <param name="line">Its way through the bot's faults.</param>
/// <param name="botEnded">Completes when the bot has ended.</param>
internal sealed class LentStream(Stream inner, BotWire bot, Operation row, LentLine line, Task botEnded) : ClassicStream(inner)
{
    private ReadOnlyMemory<byte> _early;
    private DelayedBytes? _incoming;
    private DelayedBytes? _outgoing;
    private Task _sending = Task.CompletedTask;
    private Exception? _cutBy;

    /// <summary>Null if an HTTP handler keeps the socket, and cuts it.</summary>
    public BotStream? Socket { get; init; }

    /// <summary>What was read with a handshake, and belongs to the library.</summary>
    public ReadOnlyMemory<byte> Early
    {
        init => _early = value;
    }

    /// <summary>Called once, from any thread.</summary>
    public required Action<LentStream> Closed { get; init; }

    public LentLine Line => line;

    public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        _cutBy is not null ? ValueTask.FromException<int>(Lost())
        : _incoming?.Read(buffer, cancellationToken) ?? ReadUndelayed(buffer, cancellationToken);

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        if (_cutBy is not null)
        {
            return ValueTask.FromException(Lost());
        }

        if (_outgoing is null && bot.Faults is not null)
        {
            _sending = Send(_outgoing = new DelayedBytes(line, MessageKind.Request, botEnded));
        }

        return _outgoing?.Write(buffer, cancellationToken) ?? WriteToSocket(buffer, cancellationToken);
    }

    // Nothing beneath keeps bytes back, and TLS allows no flush beside the write that a delay has put off.
    public override Task FlushAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public override void Flush()
    {
    }

    /// <summary>Takes no more writes, and completes when those before have left.</summary>
    public Task Drain()
    {
        _outgoing?.End();
        return _sending;
    }

    /// <summary>Closes it now, whatever is under way.</summary>
    public void Cut(Exception cause, bool resets)
    {
        _incoming?.Abort(cause);
        _outgoing?.Abort(cause);
        if (Interlocked.CompareExchange(ref _cutBy, cause, null) is null)
        {
            if (resets)
            {
                Socket?.Reset();
            }

            base.Dispose(disposing: true);
            Closed(this);
        }
    }

    [System.Diagnostics.CodeAnalysis.SuppressMessage("Usage", "CA2215", Justification = "Cut does, once the last bytes have left.")]
    protected override void Dispose(bool disposing) => _ = CloseBehindWrites();

    // The socket would throw an ObjectDisposedException, which a library takes for its own close and does not reconnect after.
    private IOException Lost() => new(_cutBy!.Message, _cutBy);

    private async Task CloseBehindWrites()
    {
        var closed = new IOException("The connection has been closed.");
        _incoming?.Abort(closed);
        await Drain().ConfigureAwait(false);
        Cut(closed, resets: false);
    }

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    private async ValueTask<int> ReadUndelayed(Memory<byte> buffer, CancellationToken cancellation)
    {
        var read = Count(await ReadFromSocket(buffer, cancellation).ConfigureAwait(false));
        if (buffer.IsEmpty || bot.Faults is null)
        {
            return read;
        }

        var incoming = _incoming = new DelayedBytes(line, MessageKind.Push, botEnded);
        _ = Receive(incoming, buffer[..read].ToArray());
        return await incoming.Read(buffer, cancellation).ConfigureAwait(false);
    }

    private async Task Receive(DelayedBytes incoming, ReadOnlyMemory<byte> bytes)
    {
        var buffer = new byte[DelayedBytes.PieceBytes];
        try
        {
            while (!bytes.IsEmpty)
            {
                await incoming.Write(bytes, CancellationToken.None).ConfigureAwait(false);
                bytes = buffer.AsMemory(0, Count(await ReadFromSocket(buffer, CancellationToken.None).ConfigureAwait(false)));
            }

            incoming.End();
        }
        catch (Exception error)
        {
            incoming.End(error);
        }
    }

    private async Task Send(DelayedBytes outgoing)
    {
        var buffer = new byte[DelayedBytes.PieceBytes];
        try
        {
            while (await outgoing.Read(buffer, CancellationToken.None).ConfigureAwait(false) is > 0 and var count)
            {
                await WriteToSocket(buffer.AsMemory(0, count), CancellationToken.None).ConfigureAwait(false);
            }
        }
        catch (Exception error)
        {
            outgoing.Abort(error);
        }
    }

    private ValueTask<int> ReadFromSocket(Memory<byte> buffer, CancellationToken cancellation) =>
        _early.IsEmpty ? base.ReadAsync(buffer, cancellation) : new(_early.MoveTo(buffer));

    private ValueTask WriteToSocket(ReadOnlyMemory<byte> bytes, CancellationToken cancellation)
    {
        bot.CountBytes(row, bytes.Length, 0);
        return base.WriteAsync(bytes, cancellation);
    }

    private int Count(int read)
    {
        if (read > 0)
        {
            bot.CountBytes(row, 0, read);
        }

        return read;
    }
}

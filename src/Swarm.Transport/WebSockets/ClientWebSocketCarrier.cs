using System.Buffers;
using System.Net.WebSockets;
using System.Runtime.CompilerServices;
using System.Text.Unicode;
using Swarm.Transport.Buffers;
using Swarm.Transport.Carriers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.WebSockets;

/// <summary>
/// The client's side of RFC 6455, one frame to a message: a message is one send, and is parsed where it was received. With the runtime's
/// <see cref="WebSocket"/> in its place, on a stream that reads ahead, a 64-byte call took 1.28 times the CPU (100 bots, loopback).
/// </summary>
internal sealed class ClientWebSocketCarrier : StreamCarrier, IPackingCarrier
{
    private readonly Stream _stream;
    private readonly int _maxFrameBytes;
    private readonly KeepAlive? _keepAlive;
    private readonly PerMessageDeflate? _deflate;

    // Only a control frame ever meets another write, so writers count themselves in, and the semaphore is made for the first that must wait.
    private int _writers;
    private SemaphoreSlim? _turns;
    private PooledBuffer? _fragments;
    private bool _fragmentsAreWhole;
    private bool _messageIsText;
    private bool _messageIsPacked;

    // In a box of its own, since all empty pings share one array, and a new one would pass for the one just answered.
    private StrongBox<byte[]>? _unansweredPing;
    private bool _closeWasSent;
    private volatile bool _gaveUp;

    public ClientWebSocketCarrier(Stream stream, ReadOnlyMemory<byte> surplus, TransportOptions options, PerMessageDeflate? deflate)
        : base(stream, surplus)
    {
        (_stream, _maxFrameBytes, _deflate) = (stream, options.MaxFrameBytes, deflate);
        _keepAlive = options.KeepAliveInterval > TimeSpan.Zero ? new KeepAlive(options, this) : null;
    }

    public int? PackedBytes => _messageIsPacked ? _deflate!.PackedBytes : null;

    private SemaphoreSlim Turns => LazyInitializer.EnsureInitialized(ref _turns, static () => new(0));

    public override ValueTask Send(ReadOnlyMemory<byte> frame, bool asText) => Write(asText ? Opcode.Text : Opcode.Binary, frame);

    public PooledBuffer Pack(PooledBuffer frame) => _deflate?.Pack(frame) ?? frame;

    public ValueTask SendPacked(ReadOnlyMemory<byte> frame, bool asText) =>
        Write(asText ? Opcode.Text : Opcode.Binary, frame, isPacked: true);

    public override async Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        try
        {
            await base.Receive(onFrame).ConfigureAwait(false);
        }
        catch (Exception) when (_gaveUp)
        {
            throw new ConnectionException(Causes.NoPong);
        }
        catch (ConnectionException error) when (error.Answer is { } status)
        {
            _ = SendClose(status);
            throw;
        }
    }

    public override Task Close() => SendClose(WebSocketCloseStatus.NormalClosure);

    public override void Dispose()
    {
        _keepAlive?.Dispose();
        _stream.Dispose();
    }

    public void Ping() => _ = WriteControl(Opcode.Ping, []);

    public void GiveUp()
    {
        _gaveUp = true;
        Dispose();
    }

    protected override bool TryTake(ref ReadOnlyMemory<byte> unread, out ReadOnlyMemory<byte> frame)
    {
        _deflate?.ReleaseMessage();
        if (_fragmentsAreWhole)
        {
            _fragments!.Return();
            (_fragments, _fragmentsAreWhole) = (null, false);
        }

        while (WebSocketFrame.TryParse(unread.Span, _deflate is not null, out var header) && HasArrived(header, unread.Length))
        {
            frame = unread.Slice(header.HeaderBytes, (int)header.PayloadBytes);
            unread = unread[(header.HeaderBytes + frame.Length)..];
            if (header.IsControl)
            {
                Answer(header.Opcode, frame.Span);
            }
            else if (TryComplete(header, ref frame))
            {
                _keepAlive?.Busy();
                frame = _messageIsPacked ? _deflate!.Unpack(frame, _maxFrameBytes) : frame;
                return !_messageIsText || Utf8.IsValid(frame.Span)
                    ? true
                    : throw WebSocketFrame.Malformed("its text is not UTF-8", WebSocketCloseStatus.InvalidPayloadData);
            }
        }

        _keepAlive?.Listening();
        frame = default;
        return false;
    }

    private bool HasArrived(WebSocketFrame header, int unreadBytes)
    {
        if (!header.IsControl && header.PayloadBytes > (ulong)(_maxFrameBytes - (_fragments?.Length ?? 0)))
        {
            throw ConnectionException.FrameTooLarge(_maxFrameBytes);
        }

        return (ulong)(unreadBytes - header.HeaderBytes) >= header.PayloadBytes;
    }

    private bool TryComplete(WebSocketFrame header, ref ReadOnlyMemory<byte> message)
    {
        if ((header.Opcode == Opcode.Continuation) == (_fragments is null))
        {
            throw WebSocketFrame.Malformed(_fragments is null ? "it continues no message" : "it interrupts a fragmented message");
        }

        if (header.Opcode != Opcode.Continuation)
        {
            (_messageIsText, _messageIsPacked) = (header.Opcode == Opcode.Text, header.IsPacked);
        }

        if (_fragments is not null || !header.IsFinal)
        {
            (_fragments ??= PooledBuffer.Rent()).Write(message.Span);
            message = _fragments.Written;
            _fragmentsAreWhole = header.IsFinal;
        }

        return header.IsFinal;
    }

    private void Answer(Opcode opcode, ReadOnlySpan<byte> payload)
    {
        // The reader never waits for a write, and only the newest ping is owed an answer, so a flood of them piles up nothing.
        if (opcode == Opcode.Ping && Interlocked.Exchange(ref _unansweredPing, new(payload.ToArray())) is null)
        {
            _ = AnswerPings();
        }
        else if (opcode == Opcode.Close)
        {
            throw WebSocketFrame.ReadClose(payload);
        }
    }

    private async Task AnswerPings()
    {
        StrongBox<byte[]> ping;
        do
        {
            ping = _unansweredPing!;
            await WriteControl(Opcode.Pong, ping.Value!).ConfigureAwait(false);
        }
        while (Interlocked.CompareExchange(ref _unansweredPing, null, ping) != ping);
    }

    private Task SendClose(WebSocketCloseStatus status) => WriteControl(Opcode.Close, [(byte)((int)status >> 8), (byte)status]);

    // If it fails, the reader finds out why.
    private async Task WriteControl(Opcode opcode, byte[] payload) =>
        await Write(opcode, payload).AsTask().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

    private async ValueTask Write(Opcode opcode, ReadOnlyMemory<byte> payload, bool isPacked = false)
    {
        if (Interlocked.Increment(ref _writers) > 1)
        {
            await Turns.WaitAsync().ConfigureAwait(false);
        }

        try
        {
            if (!_closeWasSent)
            {
                _closeWasSent = opcode == Opcode.Close;
                var packet = WebSocketFrame.Write(opcode, payload.Span, isPacked);
                await _stream.WriteAsync(packet.Written).ConfigureAwait(false);
                packet.Return();
            }
        }
        finally
        {
            if (Interlocked.Decrement(ref _writers) > 0)
            {
                Turns.Release();
            }
        }
    }
}

using System.Buffers;
using System.Buffers.Binary;
using System.IO.Compression;
using System.Net.WebSockets;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.WebSockets;

/// <summary>
/// The compression of RFC 7692, on one connection. No compressor lives between two messages, since each holds up to 300 KiB. All that
/// stays is the end of what the server has sent, which its next message may refer to.
/// </summary>
internal sealed class PerMessageDeflate
{
    /// <summary>What browsers offer.</summary>
    public const string Offer = $"{Name}; {ClientWindow}";

    private const string Name = "permessage-deflate";
    private const string ClientWindow = "client_max_window_bits";
    private const int MaxWindowBits = 15;
    private const int StoredHeaderBytes = 5;

    // A shorter message seldom shrinks.
    private const int MinPackedBytes = 64;

    private int _serverWindowBytes = 1 << MaxWindowBits;
    private int _clientWindowBytes = 1 << MaxWindowBits;
    private bool _serverForgets;
    private byte[] _window = [];
    private int _windowLength;
    private PooledBuffer? _message;

    /// <summary>The size on the wire of the last message that was unpacked.</summary>
    public int PackedBytes { get; private set; }

    // Every message ends with this empty block, which is left out on the wire.
    private static ReadOnlySpan<byte> Tail => [0, 0, 0xFF, 0xFF];

    /// <summary>What the server's <c>Sec-WebSocket-Extensions</c> agree to. Null if that is nothing.</summary>
    public static PerMessageDeflate? Agree(string[] offers, string[] answers)
    {
        if (answers.Length == 0)
        {
            return null;
        }

        if (answers is not [var answer] || Parts(answer) is not [Name, .. var parameters] || !offers.Any(offer => Parts(offer)[0] == Name))
        {
            var chosen = BoundedText.Cut(string.Join(", ", answers), 100);
            throw new ConnectionException($"the server chose the extension \"{chosen}\", which was not offered or is not {Name}");
        }

        var (agreed, names) = (new PerMessageDeflate(), new HashSet<string>());
        foreach (var parameter in parameters)
        {
            var pair = parameter.Split('=', 2, StringSplitOptions.TrimEntries);
            var isAllowed = pair[0] != ClientWindow
                || offers.Any(offer => offer.Contains(ClientWindow, StringComparison.OrdinalIgnoreCase));
            if (!names.Add(pair[0]) || !isAllowed || !agreed.TrySet(pair))
            {
                throw new ConnectionException($"the server's {Name} has the invalid parameter \"{BoundedText.Cut(parameter, 100)}\"");
            }
        }

        return agreed;
    }

    /// <summary>The same agreement, for the runtime's own <see cref="WebSocket"/>. A client is always free to forget its context.</summary>
    public WebSocketDeflateOptions ToOptions() => new()
    {
        ClientContextTakeover = false,
        ClientMaxWindowBits = Math.Max(int.Log2(_clientWindowBytes), 9),
        ServerContextTakeover = !_serverForgets,
        ServerMaxWindowBits = int.Log2(_serverWindowBytes),
    };

    /// <inheritdoc cref="Carriers.IPackingCarrier.Pack"/>
    public PooledBuffer Pack(PooledBuffer frame)
    {
        // The runtime's window is always the largest. Only a message that fits in a smaller one is sure to keep to it.
        if (frame.Length < MinPackedBytes || (_clientWindowBytes < 1 << MaxWindowBits && frame.Length > _clientWindowBytes))
        {
            return frame;
        }

        using var output = new MemoryStream();
        using var packer = new DeflateStream(output, CompressionLevel.Optimal);
        packer.Write(frame.Written.Span);
        packer.Flush();
        var length = (int)output.Length - Tail.Length;
        if (length >= frame.Length)
        {
            return frame;
        }

        frame.Return();
        var packed = PooledBuffer.Rent();
        packed.Write(output.GetBuffer().AsSpan(0, length));
        packed.IsPacked = true;
        return packed;
    }

    /// <summary>The message, which is valid until <see cref="ReleaseMessage"/>.</summary>
    public ReadOnlyMemory<byte> Unpack(ReadOnlyMemory<byte> packed, int maxBytes)
    {
        var (input, start) = (BehindWindow(packed.Span), _windowLength);
        (_message, PackedBytes) = (PooledBuffer.Rent(), packed.Length);
        try
        {
            using var unpacker = new DeflateStream(Packing.AsStream(input.Written), CompressionMode.Decompress);
            if (!Packing.TryUnpack(unpacker, _message, start + maxBytes))
            {
                throw ConnectionException.FrameTooLarge(maxBytes);
            }
        }
        catch (InvalidDataException)
        {
            throw WebSocketFrame.Malformed("its compressed data is corrupt", WebSocketCloseStatus.InvalidPayloadData);
        }

        input.Return();
        Remember(_message.Written.Span);
        return _message.Written[start..];
    }

    public void ReleaseMessage()
    {
        _message?.Return();
        _message = null;
    }

    private static string[] Parts(string extension) => extension.ToLowerInvariant().Split(';', StringSplitOptions.TrimEntries);

    private static int? WindowBytes(string bits) =>
        int.TryParse(bits.Trim('"'), out var count) && count is >= 8 and <= MaxWindowBits ? 1 << count : null;

    private bool TrySet(string[] parameter)
    {
        switch (parameter)
        {
            case ["server_no_context_takeover"]:
                _serverForgets = true;
                return true;
            case ["server_max_window_bits", var bits] when WindowBytes(bits) is { } bytes:
                // Asked for 8 bits, zlib uses 9.
                _serverWindowBytes = Math.Max(bytes, 512);
                return true;
            case [ClientWindow, var bits] when WindowBytes(bits) is { } bytes:
                _clientWindowBytes = bytes;
                return true;
            default:
                return parameter is ["client_no_context_takeover"];
        }
    }

    // The runtime's decompressor takes no dictionary, so the window goes before the message as a stored block (RFC 1951, 3.2.4).
    private PooledBuffer BehindWindow(ReadOnlySpan<byte> packed)
    {
        var input = PooledBuffer.Rent();
        var header = input.GetSpan(StoredHeaderBytes + _windowLength + packed.Length + Tail.Length);
        header[0] = 0;
        BinaryPrimitives.WriteUInt16LittleEndian(header[1..], (ushort)_windowLength);
        BinaryPrimitives.WriteUInt16LittleEndian(header[3..], (ushort)~_windowLength);
        input.Advance(StoredHeaderBytes);
        input.Write(_window.AsSpan(0, _windowLength));
        input.Write(packed);
        input.Write(Tail);
        return input;
    }

    private void Remember(ReadOnlySpan<byte> history)
    {
        _windowLength = _serverForgets ? 0 : Math.Min(history.Length, _serverWindowBytes);
        if (_window.Length < _windowLength)
        {
            _window = new byte[Math.Min(2 * _windowLength, _serverWindowBytes)];
        }

        history[^_windowLength..].CopyTo(_window);
    }
}

using System.Buffers.Binary;
using System.Net.WebSockets;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Text.Unicode;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.WebSockets;

/// <summary>The header of a server's frame, and the writing of a client's (RFC 6455, section 5.2).</summary>
internal readonly record struct WebSocketFrame(Opcode Opcode, bool IsFinal, bool IsPacked, int HeaderBytes, ulong PayloadBytes)
{
    private const byte FinalBit = 0x80;
    private const byte PackedBit = 0x40;
    private const byte ReservedBits = 0x30;
    private const byte MaskedBit = 0x80;
    private const byte LongestShortLength = 125;
    private const byte TwoByteLength = 126;
    private const byte EightByteLength = 127;
    private const int MaskBytes = 4;
    private const int MaxHeaderBytes = 14;

    [ThreadStatic]
    private static uint[]? _masks;

    [ThreadStatic]
    private static int _masksLeft;

    public bool IsControl => Opcode >= Opcode.Close;

    /// <summary>False while a part of the header is missing.</summary>
    public static bool TryParse(ReadOnlySpan<byte> bytes, bool mayBePacked, out WebSocketFrame frame)
    {
        frame = default;
        if (bytes is not [var first, var length, ..])
        {
            return false;
        }

        var headerBytes = length switch { TwoByteLength => 4, EightByteLength => 10, _ => 2 };
        if (bytes.Length < headerBytes)
        {
            return false;
        }

        frame = new((Opcode)(first & 0x0F), first >= FinalBit, (first & PackedBit) != 0, headerBytes, length switch
        {
            TwoByteLength => BinaryPrimitives.ReadUInt16BigEndian(bytes[2..]),
            EightByteLength => BinaryPrimitives.ReadUInt64BigEndian(bytes[2..]),
            _ => length,
        });
        return frame switch
        {
            _ when (first & ReservedBits) != 0 || (frame.IsPacked && !mayBePacked) =>
                throw Malformed("it uses an extension that was not agreed"),
            { IsPacked: true, Opcode: not (Opcode.Text or Opcode.Binary) } => throw Malformed("it is compressed, but begins no message"),
            _ when length >= MaskedBit => throw Malformed("it is masked"),
            { Opcode: (> Opcode.Binary and < Opcode.Close) or > Opcode.Pong } => throw Malformed($"its opcode is {(int)frame.Opcode}"),
            { IsControl: true } and ({ IsFinal: false } or { PayloadBytes: > LongestShortLength }) =>
                throw Malformed("a control frame is fragmented or too long"),
            _ => true,
        };
    }

    /// <summary>A whole message as one masked frame. The caller returns the buffer.</summary>
    public static PooledBuffer Write(Opcode opcode, ReadOnlySpan<byte> payload, bool isPacked = false)
    {
        var packet = PooledBuffer.Rent();
        var bytes = packet.GetSpan(MaxHeaderBytes + payload.Length);
        bytes[0] = (byte)(FinalBit | (isPacked ? PackedBit : 0) | (byte)opcode);
        var maskAt = WriteLength(bytes, payload.Length);
        var mask = NextMask();
        MemoryMarshal.Write(bytes[maskAt..], in mask);
        Mask(payload, mask, bytes[(maskAt + MaskBytes)..]);
        packet.Advance(maskAt + MaskBytes + payload.Length);
        return packet;
    }

    /// <summary>Reads a close frame's code and reason (sections 5.5.1 and 7.4), as the exception that ends the connection.</summary>
    public static ConnectionException ReadClose(ReadOnlySpan<byte> payload)
    {
        if (!BinaryPrimitives.TryReadUInt16BigEndian(payload, out var code))
        {
            return payload.IsEmpty
                ? ConnectionException.Closed((int)WebSocketCloseStatus.Empty, null)
                : Malformed("it closes with half a code");
        }

        return code is not ((>= 1000 and <= 1003) or (>= 1007 and <= 1014) or (>= 3000 and <= 4999))
            ? Malformed($"it closes with the code {code}, which must not be sent")
            : Utf8.IsValid(payload[2..]) ? ConnectionException.Closed(code, Encoding.UTF8.GetString(payload[2..]))
            : Malformed("its reason for closing is not UTF-8", WebSocketCloseStatus.InvalidPayloadData);
    }

    public static ConnectionException Malformed(string why, WebSocketCloseStatus answer = WebSocketCloseStatus.ProtocolError) =>
        new($"the server sent a malformed WebSocket frame: {why}") { Answer = answer };

    private static int WriteLength(Span<byte> header, int length)
    {
        switch (length)
        {
            case <= LongestShortLength:
                header[1] = (byte)(MaskedBit | length);
                return 2;
            case <= ushort.MaxValue:
                header[1] = MaskedBit | TwoByteLength;
                BinaryPrimitives.WriteUInt16BigEndian(header[2..], (ushort)length);
                return 4;
            default:
                header[1] = MaskedBit | EightByteLength;
                BinaryPrimitives.WriteInt64BigEndian(header[2..], length);
                return 10;
        }
    }

    // Masks must be unpredictable. Drawn one at a time, they took a twentieth of a call's CPU.
    private static uint NextMask()
    {
        var masks = _masks ??= new uint[256];
        if (_masksLeft == 0)
        {
            RandomNumberGenerator.Fill(MemoryMarshal.AsBytes(masks.AsSpan()));
            _masksLeft = masks.Length;
        }

        return masks[--_masksLeft];
    }

    private static void Mask(ReadOnlySpan<byte> payload, uint mask, Span<byte> masked)
    {
        var pattern = Vector.AsVectorByte(new Vector<uint>(mask));
        var done = 0;
        for (; done <= payload.Length - Vector<byte>.Count; done += Vector<byte>.Count)
        {
            (new Vector<byte>(payload[done..]) ^ pattern).CopyTo(masked[done..]);
        }

        var key = MemoryMarshal.AsBytes(new ReadOnlySpan<uint>(in mask));
        for (; done < payload.Length; done++)
        {
            masked[done] = (byte)(payload[done] ^ key[done & (MaskBytes - 1)]);
        }
    }
}

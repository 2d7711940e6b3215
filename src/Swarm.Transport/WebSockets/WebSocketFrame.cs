using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.WebSockets;

/// <summary>The header of a server's frame, and the writing of a client's (RFC 6455, section 5.2).</summary>
internal readonly record struct WebSocketFrame(Opcode Opcode, bool IsFinal, int HeaderBytes, ulong PayloadBytes)
{
    private const byte FinalBit = 0x80;
    private const byte ReservedBits = 0x70;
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
    public static bool TryParse(ReadOnlySpan<byte> bytes, out WebSocketFrame frame)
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

        frame = new((Opcode)(first & 0x0F), first >= FinalBit, headerBytes, length switch
        {
            TwoByteLength => BinaryPrimitives.ReadUInt16BigEndian(bytes[2..]),
            EightByteLength => BinaryPrimitives.ReadUInt64BigEndian(bytes[2..]),
            _ => length,
        });
        return frame switch
        {
            _ when (first & ReservedBits) != 0 => throw Malformed("it uses an extension that was not agreed"),
            _ when length >= MaskedBit => throw Malformed("it is masked"),
            { Opcode: (> Opcode.Binary and < Opcode.Close) or > Opcode.Pong } => throw Malformed($"its opcode is {(int)frame.Opcode}"),
            { IsControl: true } and ({ IsFinal: false } or { PayloadBytes: > LongestShortLength }) =>
                throw Malformed("a control frame is fragmented or too long"),
            _ => true,
        };
    }

    /// <summary>A whole message as one masked frame. The caller returns the buffer.</summary>
    public static PooledBuffer Write(Opcode opcode, ReadOnlySpan<byte> payload)
    {
        var packet = PooledBuffer.Rent();
        var bytes = packet.GetSpan(MaxHeaderBytes + payload.Length);
        bytes[0] = (byte)(FinalBit | (byte)opcode);
        var maskAt = WriteLength(bytes, payload.Length);
        var mask = NextMask();
        MemoryMarshal.Write(bytes[maskAt..], in mask);
        Mask(payload, mask, bytes[(maskAt + MaskBytes)..]);
        packet.Advance(maskAt + MaskBytes + payload.Length);
        return packet;
    }

    public static ConnectionException Malformed(string why) => new($"the server sent a malformed WebSocket frame: {why}");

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

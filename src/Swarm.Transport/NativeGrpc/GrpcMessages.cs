using System.Buffers.Binary;
using System.IO.Compression;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.NativeGrpc;

/// <summary>Messages as gRPC puts them in a body: a flag that says whether it is compressed, a length, and the bytes.</summary>
internal static class GrpcMessages
{
    public const int PrefixBytes = 5;

    /// <summary>The value of <c>grpc-accept-encoding</c>. What gRPC calls deflate is the format of zlib.</summary>
    public const string Encodings = "identity,gzip,deflate";

    /// <summary>A message behind its prefix, compressed unless the encoding is null or <c>identity</c>.</summary>
    public static byte[] Write(ReadOnlySpan<byte> payload, string? encoding)
    {
        // The runtime writes nothing at all for an empty input, which is no valid gzip.
        var isPacked = encoding is not (null or "identity") && !payload.IsEmpty;
        payload = isPacked ? Pack(payload, encoding!) : payload;
        var message = new byte[PrefixBytes + payload.Length];
        message[0] = isPacked ? (byte)1 : (byte)0;
        BinaryPrimitives.WriteInt32BigEndian(message.AsSpan(1), payload.Length);
        payload.CopyTo(message.AsSpan(PrefixBytes));
        return message;
    }

    public static uint LengthIn(ReadOnlySpan<byte> prefix) => BinaryPrimitives.ReadUInt32BigEndian(prefix[1..]);

    /// <summary>The payload of a whole message. If that had to be unpacked, it lies in a buffer that the caller returns.</summary>
    /// <exception cref="RpcException">It cannot be unpacked, or is then too large.</exception>
    public static ReadOnlyMemory<byte> Read(
        ReadOnlyMemory<byte> message, HttpResponseMessage response, int maxBytes, out PooledBuffer? rented)
    {
        rented = null;
        if (message.Span[0] == 0)
        {
            return message[PrefixBytes..];
        }

        var encoding = GrpcHeaders.ReadEncoding(response.Headers);
        using Stream unpacker = (message.Span[0], encoding) switch
        {
            (1, "gzip") => new GZipStream(Packing.AsStream(message[PrefixBytes..]), CompressionMode.Decompress),
            (1, "deflate") => new ZLibStream(Packing.AsStream(message[PrefixBytes..]), CompressionMode.Decompress),
            (1, _) => throw Invalid(
                $"A message is compressed, but its encoding \"{BoundedText.Cut(encoding, 50)}\" is not gzip or deflate"),
            _ => throw Invalid($"A message has the flag {message.Span[0]}, which gRPC does not know"),
        };
        try
        {
            return Packing.TryUnpack(unpacker, rented = PooledBuffer.Rent(), maxBytes) ? rented.Written : throw TooLarge(maxBytes);
        }
        catch (InvalidDataException)
        {
            throw Invalid($"A message is not valid {encoding}");
        }
    }

    public static RpcException TooLarge(int maxBytes) =>
        new(new Status(StatusCode.ResourceExhausted, $"A message is over {maxBytes} bytes (MaxFrameBytes)"));

    public static RpcException Invalid(string detail) => new(new Status(StatusCode.Internal, detail));

    private static ReadOnlySpan<byte> Pack(ReadOnlySpan<byte> payload, string encoding)
    {
        using var output = new MemoryStream();
        using (Stream packer = encoding switch
        {
            "gzip" => new GZipStream(output, CompressionLevel.Fastest, leaveOpen: true),
            "deflate" => new ZLibStream(output, CompressionLevel.Fastest, leaveOpen: true),
            _ => throw new NotSupportedException($"Requests cannot be compressed with \"{encoding}\". Use gzip or deflate."),
        })
        {
            packer.Write(payload);
        }

        return output.GetBuffer().AsSpan(0, (int)output.Length);
    }
}

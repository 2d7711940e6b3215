using System.Buffers.Binary;

namespace Swarm.Agent.Warming.Responders;

/// <summary>Answers HTTP/2 requests, one at a time, with their own bodies and a gRPC status. It never reads a request's headers.</summary>
internal static class Http2Echo
{
    private const int PrefaceBytes = 24;
    private const byte EndOfStream = 1;
    private const byte Acknowledged = 1;
    private const byte EndOfHeaders = 4;

    private enum FrameType : byte
    {
        Data = 0,
        Headers = 1,
        Settings = 4,
    }

    // In HPACK: the static table's ":status: 200", and its name "content-type" with a value of 16 bytes.
    private static byte[] ResponseHeaders => [0x88, 0x0F, 0x10, 16, .. "application/grpc"u8];

    private static byte[] Trailers => [0, 11, .. "grpc-status"u8, 1, (byte)'0'];

    public static async Task Serve(Stream stream)
    {
        var (head, buffer) = (new byte[9], new byte[Responder.BufferBytes]);
        await stream.ReadExactlyAsync(buffer.AsMemory(0, PrefaceBytes));
        await stream.WriteAsync((byte[])[.. Frame(FrameType.Settings, 0, 0, []), .. Frame(FrameType.Settings, Acknowledged, 0, [])]);
        for (var bodyBytes = 0; ;)
        {
            await stream.ReadExactlyAsync(head);
            var (length, type) = (BinaryPrimitives.ReadInt32BigEndian(head) >> 8, (FrameType)head[3]);
            await stream.ReadExactlyAsync(buffer.AsMemory(bodyBytes, length));
            bodyBytes += type == FrameType.Data ? length : 0;
            if (type is FrameType.Data or FrameType.Headers && (head[4] & EndOfStream) != 0)
            {
                await Responder.Hesitate();
                await stream.WriteAsync(Response(BinaryPrimitives.ReadInt32BigEndian(head.AsSpan(5)), buffer.AsSpan(0, bodyBytes)));
                bodyBytes = 0;
            }
        }
    }

    private static byte[] Response(int id, ReadOnlySpan<byte> body) =>
    [
        .. Frame(FrameType.Headers, EndOfHeaders, id, ResponseHeaders),
        .. Frame(FrameType.Data, 0, id, body),
        .. body.IndexOf(Responder.Subscribe) < 0 ? Frame(FrameType.Headers, EndOfHeaders | EndOfStream, id, Trailers) : [],
    ];

    private static byte[] Frame(FrameType type, byte flags, int id, ReadOnlySpan<byte> payload) =>
        [0, (byte)(payload.Length >> 8), (byte)payload.Length, (byte)type, flags, 0, 0, (byte)(id >> 8), (byte)id, .. payload];
}

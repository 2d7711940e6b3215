using System.Buffers.Binary;
using System.Net.WebSockets;

namespace Swarm.Agent.Warming.Responders;

/// <summary>Sends each frame back, on a WebSocket or behind a length on TCP.</summary>
/// <param name="endsCalls">Whether frames are Swarm's envelope, in which a request with a status added is a valid reply.</param>
internal sealed class FrameEcho(bool endsCalls)
{
    private static ReadOnlySpan<byte> StatusOk => [0x2A, 0x00];

    public async Task OverWebSocket(Stream stream)
    {
        await Http1Echo.AcceptUpgrade(stream);
        using var socket = WebSocket.CreateFromStream(stream, new WebSocketCreationOptions { IsServer = true });
        var buffer = new byte[Responder.BufferBytes];
        while (await socket.ReceiveAsync(buffer, default) is { MessageType: not WebSocketMessageType.Close } got)
        {
            await Responder.Hesitate();
            await socket.SendAsync(Answer(buffer.AsSpan(0, got.Count)), WebSocketMessageType.Binary, endOfMessage: true, default);
        }

        await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default);
    }

    public async Task OverTcp(Stream stream)
    {
        var (prefix, buffer) = (new byte[sizeof(int)], new byte[Responder.BufferBytes]);
        while (true)
        {
            await stream.ReadExactlyAsync(prefix);
            var frame = buffer.AsMemory(0, BinaryPrimitives.ReadInt32BigEndian(prefix));
            await stream.ReadExactlyAsync(frame);
            await Responder.Hesitate();
            var answer = Answer(frame.Span);
            BinaryPrimitives.WriteInt32BigEndian(prefix, answer.Length);
            await stream.WriteAsync((byte[])[.. prefix, .. answer]);
        }
    }

    private byte[] Answer(ReadOnlySpan<byte> frame) =>
        endsCalls && frame.IndexOf(Responder.Subscribe) < 0 ? [.. frame, .. StatusOk] : [.. frame];
}

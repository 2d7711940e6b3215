using System.Net.WebSockets;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.AspNetCore.Connections;

/// <summary>One frame in each WebSocket message.</summary>
internal sealed class ServerWebSocketCarrier(WebSocket socket, int maxFrameBytes) : IFrameCarrier
{
    private const int ReadBytes = 2048;
    private static readonly TimeSpan GoodbyePatience = TimeSpan.FromSeconds(1);

    // No operation gets a token: cancelling one aborts the whole socket.
    public ValueTask Send(ReadOnlyMemory<byte> frame, bool asText) =>
        socket.SendAsync(frame, asText ? WebSocketMessageType.Text : WebSocketMessageType.Binary, endOfMessage: true, default);

    public async Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        while (true)
        {
            // Waits with no buffer, so that an idle connection holds none.
            var piece = await socket.ReceiveAsync(Memory<byte>.Empty, default);
            var frame = PooledBuffer.Rent();
            while (!piece.EndOfMessage && piece.MessageType != WebSocketMessageType.Close)
            {
                piece = await socket.ReceiveAsync(frame.GetMemory(ReadBytes), default);
                frame.Advance(piece.Count);
                if (frame.Length > maxFrameBytes)
                {
                    await SayGoodbye(WebSocketCloseStatus.MessageTooBig);
                    throw ConnectionException.FrameTooLarge(maxFrameBytes, wasOrderly: true);
                }
            }

            if (piece.MessageType == WebSocketMessageType.Close)
            {
                frame.Return();
                await Close();
                throw ConnectionException.Closed((int?)socket.CloseStatus, socket.CloseStatusDescription);
            }

            await onFrame(frame.Written);
            frame.Return();
        }
    }

    public Task Close() => SayGoodbye(WebSocketCloseStatus.NormalClosure);

    public void Dispose() => socket.Abort();

    private Task SayGoodbye(WebSocketCloseStatus status) =>
        BoundedWait.IgnoringErrors(GoodbyePatience, socket.CloseOutputAsync(status, null, default));
}

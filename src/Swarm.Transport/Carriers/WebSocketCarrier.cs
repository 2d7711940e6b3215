using System.Net.WebSockets;
using Swarm.Transport.Frames;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Carriers;

/// <summary>One frame in each WebSocket message.</summary>
internal sealed class WebSocketCarrier(WebSocket socket, int maxFrameBytes) : IFrameCarrier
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
            var piece = await socket.ReceiveAsync(Memory<byte>.Empty, default).ConfigureAwait(false);
            var frame = PooledBuffer.Rent();
            while (!piece.EndOfMessage && piece.MessageType != WebSocketMessageType.Close)
            {
                piece = await socket.ReceiveAsync(frame.GetMemory(ReadBytes), default).ConfigureAwait(false);
                frame.Advance(piece.Count);
                if (frame.Length > maxFrameBytes)
                {
                    await SayGoodbye(WebSocketCloseStatus.MessageTooBig).ConfigureAwait(false);
                    throw ConnectionException.FrameTooLarge(maxFrameBytes, wasOrderly: true);
                }
            }

            if (piece.MessageType == WebSocketMessageType.Close)
            {
                frame.Return();
                await AnswerClose().ConfigureAwait(false);
                return;
            }

            await onFrame(frame.Written).ConfigureAwait(false);
            frame.Return();
        }
    }

    public Task Close() => SayGoodbye(WebSocketCloseStatus.NormalClosure);

    public void Dispose() => socket.Abort();

    private async Task AnswerClose()
    {
        if (socket.State == WebSocketState.Closed)
        {
            return;
        }

        var reason = socket.CloseStatusDescription is { Length: > 0 } text ? $", \"{text}\"" : "";
        var cause = $"{Causes.PeerClosed} with code {(int?)socket.CloseStatus}{reason}";
        await Close().ConfigureAwait(false);
        throw new ConnectionException(cause) { WasOrderly = true };
    }

    private Task SayGoodbye(WebSocketCloseStatus status) => Quietly.Within(GoodbyePatience, socket.CloseOutputAsync(status, null, default));
}

using System.Collections.Concurrent;
using System.Net.WebSockets;
using System.Text.Json;
using System.Threading.Channels;
using Microsoft.AspNetCore.Http;

namespace MyGame.Load;

// Each player has an outbox, since only one task at a time may write to a WebSocket.
internal sealed class ChatSockets
{
    private readonly ConcurrentDictionary<long, ChannelWriter<Packet>> _outboxes = new();
    private long _lastPlayerId;

    public async Task Serve(HttpContext http)
    {
        using var socket = await http.WebSockets.AcceptWebSocketAsync();
        var playerId = Interlocked.Increment(ref _lastPlayerId);
        var outbox = Channel.CreateUnbounded<Packet>();
        _outboxes[playerId] = outbox.Writer;
        try
        {
            await Task.WhenAll(Read(socket, playerId, outbox.Writer), Write(socket, outbox.Reader));
        }
        catch (Exception error) when (error is WebSocketException or OperationCanceledException)
        {
            // The player's connection was cut.
        }
    }

    private async Task Read(WebSocket socket, long playerId, ChannelWriter<Packet> outbox)
    {
        try
        {
            var buffer = new byte[4096];
            using var message = new MemoryStream();
            while (await socket.ReceiveAsync(buffer, CancellationToken.None) is { MessageType: WebSocketMessageType.Text } part)
            {
                message.Write(buffer, 0, part.Count);
                if (part.EndOfMessage)
                {
                    outbox.TryWrite(Answer(playerId, JsonSerializer.Deserialize<Packet>(message.ToArray(), Packet.Json)!));
                    message.SetLength(0);
                }
            }
        }
        finally
        {
            _outboxes.TryRemove(playerId, out _);
            outbox.Complete();
        }
    }

    private static async Task Write(WebSocket socket, ChannelReader<Packet> outbox)
    {
        await foreach (var packet in outbox.ReadAllAsync())
        {
            var text = JsonSerializer.SerializeToUtf8Bytes(packet, Packet.Json);
            await socket.SendAsync(text, WebSocketMessageType.Text, endOfMessage: true, CancellationToken.None);
        }

        await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, CancellationToken.None);
    }

    private Packet Answer(long playerId, Packet request) => request.Type switch
    {
        "login" => Packet.Of("ok", request.Id, playerId),
        "whisper" => Deliver(playerId, request.Read<Whispering>()) ? new("ok", request.Id) : new("error", request.Id, Error: "OFFLINE"),
        _ => new("error", request.Id, Error: "UNKNOWN_TYPE"),
    };

    private bool Deliver(long senderId, Whispering whisper) => _outboxes.TryGetValue(whisper.RecipientId, out var outbox)
        && outbox.TryWrite(Packet.Of("whispered", id: null, new ChatMessage(senderId, whisper.Text)));

    private sealed record Whispering(long RecipientId, string Text);
}

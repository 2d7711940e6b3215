using System.Collections.Concurrent;
using System.Globalization;
using System.Net.WebSockets;
using System.Text.Json;
using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;

namespace Game.Tests.Protocols;

/// <summary>A backend of plain WebSockets and JSON, with no gRPC, no protobuf and none of Swarm's code.</summary>
internal sealed class JsonOpcodeServer(WebApplication app) : IAsyncDisposable
{
    private readonly ConcurrentDictionary<string, WebSocket> _players = new();
    private int _lastPlayer;

    public Uri Address => new UriBuilder(app.Urls.Single()) { Scheme = "ws" }.Uri;

    public static async Task<JsonOpcodeServer> Start()
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().UseUrls("http://127.0.0.1:0");
        var app = builder.Build();
        var server = new JsonOpcodeServer(app);
        app.UseWebSockets().Run(server.Serve);
        await app.StartAsync();
        return server;
    }

    public ValueTask DisposeAsync() => app.DisposeAsync();

    private static Task Send(WebSocket socket, object frame) =>
        socket.SendAsync(JsonSerializer.SerializeToUtf8Bytes(frame), WebSocketMessageType.Text, endOfMessage: true, default);

    private async Task Serve(HttpContext http)
    {
        using var socket = await http.WebSockets.AcceptWebSocketAsync();
        var player = Interlocked.Increment(ref _lastPlayer).ToString(CultureInfo.InvariantCulture);
        _players[player] = socket;
        await Send(socket, new { op = 99, motd = "Welcome" });

        var buffer = new byte[4096];
        while (await socket.ReceiveAsync(buffer, default) is { MessageType: WebSocketMessageType.Text } frame)
        {
            await Answer(socket, player, JsonNode.Parse(buffer.AsSpan(0, frame.Count)));
        }

        await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default);
    }

    private async Task Answer(WebSocket socket, string player, JsonNode request)
    {
        var (op, seq, me) = ((int)request["op"], (long)request["seq"], new { value = player });
        if (op == 1)
        {
            await Send(socket, new { op, seq, body = new { player = me, accessToken = $"key-{player}", tokenLifetimeMs = 3_600_000 } });
        }
        else if ((string)request["token"] != $"key-{player}")
        {
            await Send(socket, new { op, seq, error = "BAD_TOKEN" });
        }
        else if (op == 3)
        {
            await Send(socket, new { op, seq });
            await Send(socket, new { op, body = new { snapshot = new { } } });
        }
        else if (op == 4)
        {
            var invitee = _players[(string)request["body"]["invitee"]["value"]];
            await Send(invitee, new { op = 3, body = new { inviteReceived = new { groupId = 77, from = me } } });
            await Send(socket, new { op, seq, body = new { groupId = 77 } });
        }
        else
        {
            await Send(socket, new { op, seq, error = "GROUP_FULL" });
        }
    }
}

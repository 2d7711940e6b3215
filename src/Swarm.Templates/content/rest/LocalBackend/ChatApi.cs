using System.Collections.Concurrent;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;

namespace MyGame.Load;

// An ordinary REST API. It trusts everyone: a player's token is their id.
internal sealed class ChatApi
{
    private readonly ConcurrentDictionary<long, ChatMessage[]> _inboxes = new();
    private long _lastPlayerId;

    public void Map(WebApplication app)
    {
        app.MapPost("/login", Login);
        app.MapPost("/players/{recipientId}/whispers", Whisper);
        app.MapPost("/inbox/take", TakeMessages);
    }

    private IResult Login()
    {
        var playerId = Interlocked.Increment(ref _lastPlayerId);
        return TypedResults.Ok(new { playerId, token = $"{playerId}" });
    }

    private IResult Whisper(long recipientId, WhisperBody body, HttpRequest request)
    {
        if (CallerOf(request) is not { } senderId)
        {
            return TypedResults.Unauthorized();
        }

        // An inbox keeps its newest 100 messages.
        var message = new ChatMessage(senderId, body.Text);
        _inboxes.AddOrUpdate(recipientId, [message], (_, earlier) => [.. earlier.TakeLast(99), message]);
        return TypedResults.NoContent();
    }

    private IResult TakeMessages(HttpRequest request) => CallerOf(request) is { } playerId
        ? TypedResults.Ok(_inboxes.TryRemove(playerId, out var messages) ? messages : [])
        : TypedResults.Unauthorized();

    private static long? CallerOf(HttpRequest request) =>
        long.TryParse($"{request.Headers.Authorization}".Replace("Bearer ", ""), out var playerId) ? playerId : null;

    private sealed record WhisperBody(string Text);
}

using Microsoft.AspNetCore.SignalR;

namespace MyGame.Load;

// An ordinary hub. Each player is alone in a group that is named after their id.
internal sealed class ChatHub : Hub
{
    private static long _lastPlayerId;

    public async Task<long> Login()
    {
        var playerId = Interlocked.Increment(ref _lastPlayerId);
        Context.Items["player"] = playerId;
        await Groups.AddToGroupAsync(Context.ConnectionId, $"{playerId}");
        return playerId;
    }

    public Task Whisper(long recipientId, string text) => Context.Items["player"] is long senderId
        ? Clients.Group($"{recipientId}").SendAsync("Whispered", new ChatMessage(senderId, text))
        : throw new HubException("Log in first.");
}

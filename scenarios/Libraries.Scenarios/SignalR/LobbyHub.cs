using Microsoft.AspNetCore.SignalR;

namespace Libraries.Scenarios.SignalR;

/// <summary>An ordinary hub, which knows nothing of Swarm: rooms with a chat and one seat each.</summary>
public sealed class LobbyHub(LobbyServer server) : Hub
{
    /// <returns>How many are in the room now.</returns>
    public async Task<int> Join(string room)
    {
        server.CountCall();
        await Groups.AddToGroupAsync(Context.ConnectionId, room);
        return Interlocked.Increment(ref server.RoomNamed(room).Members);
    }

    /// <returns>How many were told.</returns>
    public async Task<int> Say(string room, string text)
    {
        server.CountCall();
        if (string.IsNullOrWhiteSpace(text))
        {
            throw new HubException("Say something.");
        }

        var members = server.RoomNamed(room).Members;
        server.CountPushes(members);
        await Clients.Group(room).SendAsync("Chat", text);
        return members;
    }

    public string Echo(string text)
    {
        server.CountCall();
        return text;
    }

    public async Task<bool> TakeSeat(string room)
    {
        server.CountCall();
        var seat = server.RoomNamed(room);
        var wasFree = !seat.IsTaken;

        // Stands for a write to a database. With the bug on, what was read before it is trusted after it.
        await Task.Delay(TimeSpan.FromMilliseconds(20));
        return !Interlocked.Exchange(ref seat.IsTaken, true) || (server.LastSeatBug && wasFree);
    }
}

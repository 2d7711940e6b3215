using System.ComponentModel;

namespace Libraries.Scenarios.SignalR;

[Description("Two players meet in a room of a SignalR hub, and one hears what the other says.")]
public sealed class HubChat : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var room = Guid.NewGuid().ToString();
        LobbyBot[] players = [Spawn<LobbyBot>("ann"), Spawn<LobbyBot>("bob")];
        await Task.WhenAll(players.Select(async player =>
        {
            await player.Connect();
            await player.Invoke<int>("Join", room);
        }));

        var heard = Task.WhenAll(players.Select(player => player.Chat.ListenOnceUntil(text => text == "hello").ThrowIfTimeout()));
        await players[0].Invoke<int>("Say", room, "hello");
        await heard;
    }
}

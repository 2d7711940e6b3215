using NUnit.Framework;

namespace Libraries.Scenarios.SignalR;

[System.ComponentModel.Description("Two players ask for a room's one seat, one after the other. hunt finds Server:LastSeatBug with it.")]
public sealed class HubLastSeat : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var room = Guid.NewGuid().ToString();
        var (ann, bob) = (Spawn<LobbyBot>("ann"), Spawn<LobbyBot>("bob"));
        await Task.WhenAll(ann.Connect(), bob.Connect());

        var first = ann.Invoke<bool>("TakeSeat", room);
        await swarm.Think(TimeSpan.FromMilliseconds(50));
        var seated = await Task.WhenAll(first, bob.Invoke<bool>("TakeSeat", room));

        Assert.That(seated, Has.One.True);
    }
}

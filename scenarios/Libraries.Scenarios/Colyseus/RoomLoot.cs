using NUnit.Framework;

namespace Libraries.Scenarios.Colyseus;

[System.ComponentModel.Description("Two players grab a Colyseus room's chest, one after the other. hunt finds --double-loot-bug with it.")]
public sealed class RoomLoot : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var match = new { match = Guid.NewGuid() };
        var ann = await Enter("ann", match);
        var bob = await Enter("bob", match);

        var first = ann.Request(new("grab"), answer => answer.Type == "loot");
        await swarm.Think(TimeSpan.FromMilliseconds(50));
        var loot = await Task.WhenAll(first, bob.Request(new("grab"), answer => answer.Type == "loot"));

        Assert.That(loot.Sum(answer => (int)answer.Data!["gold"]!), Is.EqualTo(100));
    }

    private async Task<MessageConnection<RoomMessage, RoomMessage>> Enter(string name, object match)
    {
        var room = await Spawn<RoomBot>(name).Join("loot", match);
        await room.Messages.ListenOnceUntil(message => message.Type == "welcome").ThrowIfTimeout();
        return room;
    }
}

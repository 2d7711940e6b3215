using System.ComponentModel;

namespace Libraries.Scenarios.Colyseus;

[Description("Two players meet in a Colyseus room, talk and open its chest. Give the address of scenarios/Colyseus.Server as --target.")]
public sealed class RoomChat : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var match = new { match = Guid.NewGuid() };
        var ann = await Spawn<RoomBot>("ann").Join("loot", match);
        var bob = await Spawn<RoomBot>("bob").Join("loot", match);
        await Task.WhenAll(
            ann.Messages.ListenOnceUntil(message => message.Type == "welcome").ThrowIfTimeout(),
            bob.Messages.ListenOnceUntil(message => message.Type == "welcome").ThrowIfTimeout());

        var heard = bob.Messages.ListenOnceUntil(message => message.Type == "said").ThrowIfTimeout();
        await ann.Send(new("say", "hello"));
        await heard;
        await ann.Request(new("grab"), answer => answer.Type == "loot");
    }
}

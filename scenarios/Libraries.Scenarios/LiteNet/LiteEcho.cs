using LiteNetLib;
using NUnit.Framework;

namespace Libraries.Scenarios.LiteNet;

[System.ComponentModel.Description("Numbers go out on a reliable channel, and come back in order. It needs a LiteNetLib echo server.")]
public sealed class LiteEcho : ScenarioBase
{
    private const int Numbers = 50;

    public override async Task Run(ISwarmAgent swarm)
    {
        var player = Spawn<LiteBot>();
        List<int> echoed = [];
        player.Echoes.Listen(echoed.Add);
        var server = await player.Connect();

        for (var number = 0; number < Numbers; number++)
        {
            server.Send(BitConverter.GetBytes(number), DeliveryMethod.ReliableOrdered);
            await swarm.Think(TimeSpan.FromMilliseconds(20));
        }

        await player.WaitUntil(() => echoed.Count >= Numbers);
        Assert.That(echoed, Is.EqualTo(Enumerable.Range(0, Numbers)));
    }
}

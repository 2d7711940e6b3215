using System.ComponentModel;

namespace Libraries.Scenarios.SignalR;

[Description("One call of a SignalR hub an iteration, on a connection that stays open.")]
public sealed class HubEcho : ScenarioBase
{
    private LobbyBot _player = null!;

    public override Task SetUp(ISwarmAgent swarm) => (_player = Spawn<LobbyBot>()).Connect();

    public override Task Run(ISwarmAgent swarm) => _player.Invoke<string>("Echo", "hello");
}

namespace Game.Scenarios;

[Description("Players join realtime matches on UDP with a ticket, and steer 30 times a second.")]
public class Arena : GameScenario
{
    private GameClient _player = null!;

    [ScenarioOption("How long a player stays in a match.")]
    public TimeSpan Stay { get; set; } = TimeSpan.FromSeconds(5);

    public override Task SetUp(ISwarmAgent swarm)
    {
        _player = SpawnClient();
        return _player.Login(Feeds.None);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        try
        {
            await _player.Arena.Join();
            await swarm.Think(Stay);
        }
        finally
        {
            await _player.Arena.Leave();
        }
    }
}

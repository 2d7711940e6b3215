namespace MyGame.Load;

// The load of a real match. It needs no asserts: the thresholds in swarm.json judge what the players saw.
[Description("A player joins the match, and steers 30 times a second for a while.")]
public sealed class Wander : ScenarioBase
{
    [ScenarioOption("How long a player stays in the match.")]
    public TimeSpan Stay { get; set; } = TimeSpan.FromSeconds(3);

    public override async Task Run(ISwarmAgent swarm)
    {
        var player = Spawn<Player>();
        await player.Match.Join();
        await player.Match.StartWandering();
        await swarm.Think(Stay);
    }
}

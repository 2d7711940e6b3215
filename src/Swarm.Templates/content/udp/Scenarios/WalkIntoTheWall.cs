namespace MyGame.Load;

[Description("A player walks about, and the server must keep them inside the field.")]
public sealed class WalkIntoTheWall : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var player = Spawn<Player>();
        await player.Match.Join();

        await player.Match.MoveTo(40);
        Assert.That(player.Match.Position, Is.EqualTo(40));

        await player.Match.MoveTo(500);
        Assert.That(player.Match.Position, Is.EqualTo(100));
    }
}

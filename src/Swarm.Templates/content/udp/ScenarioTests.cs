namespace MyGame.Load;

public sealed class ScenarioTests
{
    // One iteration. Flags of "run" make it a load test: Test<Wander>("--instances", "10", "--duration", "5s").
    [Test]
    public Task The_wall_stops_a_player() => Program.App.Test<WalkIntoTheWall>();
}

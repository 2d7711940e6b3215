namespace MyGame.Load;

public sealed class ScenarioTests
{
    // One iteration. Flags of "run" make it a load test: Test<Whisper>("--instances", "10", "--duration", "5s").
    [Test]
    public Task A_whisper_is_heard() => Program.App.Test<Whisper>();
}

using Game.Scenarios;

namespace Game.Tests.Scenarios;

public sealed class FailureTests
{
    [Test]
    public async Task A_closed_port_fails_the_run_and_is_named()
    {
        using var closed = new ClosedPort();

        var run = await RunReport.Of(
            folder => GameApp.Create().Run(["run", "GroupInvite", "--target", $"ws://{closed.Address}/ws", "--out", folder]));

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(1));
        Assert.That(run.Reasons, Has.Some.Contains(closed.Address).And.Some.Contains("refused").IgnoreCase);
    }

    [Test]
    public async Task A_server_that_goes_away_in_mid_run_fails_it()
    {
        var server = await GameBackend.Start(new());
        var running = RunReport.Of(server, "Ping -u 2 -d 2m --max-errors 2");
        await Poll.Until(() => server.Stats.Calls.ContainsKey("game.PingService/Ping") || running.IsCompleted ? server : null);

        await server.DisposeAsync();
        var run = await running;

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(1));
        Assert.That(run.Reasons, Has.Some.Contains("Unavailable"));
    }

    [Test]
    public async Task A_failed_assert_fails_the_run_and_is_quoted()
    {
        await using var server = await GameBackend.Start(new() { LostPushBug = true });

        var run = await RunReport.Of(server, "CatchUp");

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(1));
        Assert.That(run.Reasons, Has.Some.Contains("away.Group.State.IncomingInvites"));
    }

    [TestCase("GroupInvit", "GroupInvite")]
    [TestCase("GroupInvite --instance 3", "--instances")]
    [TestCase("GroupInvite --set Server:ZoneLok=true", "ZoneLock")]
    public async Task A_misspelt_name_is_refused_with_the_right_one(string commandLine, string nearest)
    {
        var (exitCode, output) = await ChildProgram.Run("Game.Scenarios", ["run", .. commandLine.Split(' ')]);

        Assert.That(output, Does.Contain(nearest));
        Assert.That(exitCode, Is.EqualTo(2));
    }
}

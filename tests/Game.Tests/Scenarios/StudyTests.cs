namespace Game.Tests.Scenarios;

/// <summary>The studies at a small size. A busy machine may break their limits on time, so these judge counts and bytes.</summary>
public sealed class StudyTests
{
    [Test]
    public async Task LobbyCrowd_shows_the_whole_list_as_the_largest_push()
    {
        const string Load = "LobbyCrowd -u 30 -i 150 --set Pause=1ms --seed 1";
        var whole = await Run(new() { LobbyTickMs = 0, FullLobbyList = true }, Load);
        var difference = await Run(new() { LobbyTickMs = 0 }, Load);

        Assert.That(whole.Operations.MaxBy(operation => operation.BytesReceived).Name, Is.EqualTo("game.LobbyUpdate.player_list"));
        Assert.That(difference["game.LobbyUpdate.player_list"].Count, Is.EqualTo(30));
        Assert.That(PushBytes(difference), Is.LessThan(PushBytes(whole) / 4));
        Assert.That(difference["game.LobbyUpdate.chat"].Count, Is.GreaterThan(10 * difference["game.LobbyService/SendChat"].Count));
        Assert.That(whole.Iterations.Passed + difference.Iterations.Passed, Is.EqualTo(300));

        static long PushBytes(RunReport run) => run.Operations.Where(operation => operation.Kind == "push").Sum(push => push.BytesReceived);
    }

    [Test]
    public async Task SignUpAndRead_makes_every_read([Values] bool uncached)
    {
        var run = await Run(new() { UncachedStore = uncached }, "SignUpAndRead -u 20 -i 30 --set Pause=1ms");

        Assert.That(run.Iterations.Passed, Is.EqualTo(30));
        Assert.That(run["POST /users"], Has.Property("Count").EqualTo(30).And.Property("Errors").Zero);
        Assert.That(run["GET /users/{id}"], Has.Property("Count").EqualTo(300).And.Property("Errors").Zero);
    }

    [Test]
    public async Task TeleportBurst_releases_everyone_once([Values] bool locked)
    {
        var run = await Run(new() { ZoneLock = locked }, "TeleportBurst -u 50");

        Assert.That(run.Iterations.Passed, Is.EqualTo(50));
        Assert.That(run["teleport release"].Count, Is.EqualTo(50));
        Assert.That(run["game.ZoneService/Teleport"].Count, Is.EqualTo(50));
    }

    [TestCase(false, "1m", 0, 0)]
    [TestCase(true, "5s", 2, 1)]
    public async Task MatchBacklog_counts_the_matches_that_never_end(bool bottlenecks, string stuckAfter, int stuck, int exitCode)
    {
        var run = await Run(
            new() { FewMatchWorkers = bottlenecks, StuckMatches = bottlenecks },
            "MatchBacklog --supported-by MatchHost=25 --set Matches=100 --set MatchLength=10ms "
                + $"--set Deadline=50s --set StuckAfter={stuckAfter}");

        var backlog = run.Backlogs.Single();
        Assert.That((backlog.Total, backlog.Finished, backlog.Stuck, backlog.SecondsToDrain), Is.EqualTo((100, 100 - stuck, stuck, 0)));
        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(exitCode));
    }

    [Test]
    public async Task MatchBacklog_estimates_the_time_to_drain_what_the_deadline_left()
    {
        var run = await Run(
            new(), "MatchBacklog --supported-by MatchHost=5 --set MatchLength=10ms --set Deadline=5s --set StuckAfter=1m");

        var backlog = run.Backlogs.Single();
        Assert.That(backlog.Finished + backlog.Running + backlog.Waiting, Is.EqualTo(6500));
        Assert.That(backlog.SecondsToDrain, Is.EqualTo((backlog.Running + backlog.Waiting) * 60 / backlog.PerMinute).Within(1).Percent);
        Assert.That(run.Reasons, Has.Some.Contains("matches waiting"));
    }

    [Test]
    public async Task ReconnectStorm_brings_everyone_back_with_true_state([Values] bool slow)
    {
        var run = await Run(new() { SlowLogin = slow }, "ReconnectStorm -u 30 --set BackOff=50ms");

        Assert.That(run.Iterations.Passed, Is.EqualTo(30));
        Assert.That(run["Back online"].Count, Is.EqualTo(30));
        Assert.That(run["connect ws"].Count, Is.EqualTo((2 * 30) + 1), "Two for each player, and the operator's");
    }

    [Test]
    public async Task RampToFailure_stops_at_its_limit_of_errors()
    {
        // Behind the lock, a teleport takes a millisecond or more for each one ahead of it.
        var run = await Run(
            new() { ZoneLock = true },
            "RampToFailure --stage 100ms:50 --stage 2m:50 --set Timeout=1ms --max-errors 10 --grace 0s --warmup 0s");

        Assert.That(run["game.ZoneService/Teleport"].Errors, Is.InRange(5, 1000));
        Assert.That(run.Reasons, Has.Some.Contains("--max-errors 10"));
        Assert.That(run.ExitCode, Is.Not.Zero);
    }

    private static async Task<RunReport> Run(DevServerOptions options, string commandLine)
    {
        await using var server = await GameBackend.Start(options);
        return await RunReport.Of(server, commandLine);
    }
}

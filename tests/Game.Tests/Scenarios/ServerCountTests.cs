namespace Game.Tests.Scenarios;

/// <summary>Holds Swarm's figures against the backend's own. Each check runs small, and at full size on request.</summary>
public sealed class ServerCountTests
{
    private const string FullSize = "FullSize";

    [TestCase("GroupInvite -u 20 -i 100")]
    [TestCase("GroupInvite Ping HttpGet -u 6 -d 3s")]
    [TestCase("GroupInvite -u 500 -d 30s", Explicit = true, Category = FullSize)]
    public async Task Swarm_and_the_backend_count_the_same_calls(string commandLine)
    {
        await using var server = await GameBackend.Start(new());

        var run = await RunReport.Of(server, commandLine);

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, string.Join(' ', run.Reasons));
        var calls = run.Operations.Where(operation => operation.Kind == "call").ToDictionary(call => call.Name, call => call.Count);
        Assert.That(calls, Is.Not.Empty.And.EquivalentTo(server.Stats.Calls));
    }

    [TestCase(4, "-u 40 -i 120")]
    [TestCase(3, "-u 10 -d 3s")]
    [TestCase(4, "-u 1000 -d 10s", Explicit = true, Category = FullSize)]
    public async Task GroupByTickets_forms_only_full_groups_and_uses_each_ticket_once(int size, string load)
    {
        await using var server = await GameBackend.Start(new());

        var run = await RunReport.Of(server, $"GroupByTickets --set GroupSize={size} {load}");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, string.Join(' ', run.Reasons));
        var groups = run.Iterations.Passed / size;
        Assert.That(server.Stats.GroupsBySize, Is.EqualTo(new Dictionary<int, long> { [size] = groups }));
        Assert.That(server.Stats.Calls["game.GroupService/SendGroupInvite"], Is.EqualTo(groups * (size - 1)));
        Assert.That(run.Iterations.Cancelled, Is.EqualTo(run.Iterations.Started - (groups * size)));
    }

    [TestCase("-u 15 -i 30 --set MatchLength=10ms")]
    [TestCase("-u 1250 -d 1m", Explicit = true, Category = FullSize)]
    public async Task FullMatch_sees_every_reward_that_the_backend_grants(string load)
    {
        await using var server = await GameBackend.Start(new());

        var run = await RunReport.Of(server, $"FullMatch {load}");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, string.Join(' ', run.Reasons));
        Assert.That(run["game.RewardsUpdate.granted"].Count, Is.EqualTo(server.Stats.RewardsGranted));
        Assert.That(server.Stats.RewardsGranted, Is.EqualTo(run.Iterations.Passed / 5 * 8), "Two for each player, four of five instances");
    }
}

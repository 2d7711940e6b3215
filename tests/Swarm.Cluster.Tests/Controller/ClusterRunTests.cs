using System.Diagnostics;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Controller;

/// <summary>One cluster serves all these runs, one after another or at once.</summary>
[Parallelizable]
internal sealed class ClusterRunTests
{
    private HostedCluster _cluster;

    [OneTimeSetUp]
    public void StartCluster()
    {
        _cluster = new HostedCluster();
        _cluster.AddAgent("a", time: new WrongClock(TimeSpan.FromHours(-3)));
        _cluster.AddAgent("b", time: new WrongClock(TimeSpan.FromMinutes(5)));
        _cluster.AddAgent("b");
        _cluster.AddAgent("c");
        _cluster.AddAgent("old", HostedCluster.Code with { Version = "0.0.1" });
        var otherBuilds = new Dictionary<string, Guid>(HostedCluster.Code.Builds) { ["My.Bots"] = Guid.NewGuid() };
        _cluster.AddAgent("other", HostedCluster.Code with { Builds = otherBuilds });
    }

    [OneTimeTearDown]
    public void StopCluster() => _cluster.Dispose();

    [Test]
    public async Task A_rate_is_split_without_loss_and_agents_start_together_whatever_their_clocks_say()
    {
        using var witness = new Witness();

        var (_, output) = await _cluster.Run("rate", $"Stamp --agents 4 --rate 11/s -d 1s {witness.Flag}");

        var result = _cluster.Files.Result("rate");
        Assert.That(witness.Requests.Select(request => request.Number).Order(), Is.EqualTo(Enumerable.Range(0, 11)), output);
        Assert.That(result.Iterations.Passed, Is.EqualTo(11));
        Assert.That(result.Health.Select(agent => agent.Agent), Is.EquivalentTo(["a", "b", "b#2", "c"]));
        Assert.That(witness.Requests.Select(request => new DateTime(request.Value)), Is.All.EqualTo(DateTime.UtcNow).Within(2).Minutes);
    }

    [Test]
    public async Task Agents_share_the_starts_of_a_users_shape()
    {
        using var witness = new Witness();

        var (_, output) = await _cluster.Run("shape", $"Stamp --agents 2 --shape swell {witness.Flag}");

        Assert.That(witness.Requests.Select(request => request.Number).Order(), Is.EqualTo(Enumerable.Range(0, 20)), output);
    }

    [Test]
    public async Task Two_runs_share_a_cluster_and_each_has_its_own_blackboard_and_verdict()
    {
        var runs = await Task.WhenAll(
            _cluster.Run("one", "Meet --agents 2 -u 8 -i 8"),
            _cluster.Run("two", "Meet --agents 2 -u 12 -i 12 --threshold tickets\tcount\t>\t9"));

        Assert.That(runs.Select(run => run.Exit), Is.EqualTo([0, 1]), string.Join('\n', runs));
        Assert.That(_cluster.Files.Result("one").Operations.Single(row => row.Name == "tickets").Count, Is.EqualTo(6));
        Assert.That(_cluster.Files.Result("two").Operations.Single(row => row.Name == "tickets").Count, Is.EqualTo(9));
    }

    [Test]
    public async Task No_agent_is_left_with_iterations_for_which_it_has_too_few_partners()
    {
        using var witness = new Witness();

        var (exit, output) = await _cluster.Run("free", $"Meet --agents 4 -u 7 -i 80 --set PauseMs=0 {witness.Flag}");

        Assert.That((exit, _cluster.Files.Result("free").Iterations), Is.EqualTo((0, new IterationCounts(80, 80, 0, 0, 0))), output);
        Assert.That(witness.Requests.Select(ticket => ticket.Number).ToList(), Is.Unique.And.Count.EqualTo(60).And.All.LessThan(80));
    }

    [Test]
    public async Task A_use_once_feed_gives_each_row_to_one_agent_and_running_out_stops_the_run()
    {
        using var witness = new Witness();
        var file = _cluster.Files["accounts.csv"];
        await File.WriteAllLinesAsync(file, ["user name;level", .. Enumerable.Range(0, 100).Select(level => $"ada;{level}")]);

        var (exit, output) = await _cluster.Run("feed", $"LogIn --agents 2 -u 4 -d 10m --set AccountsFile={file} {witness.Flag}");

        Assert.That(witness.Requests.Select(request => request.Value).Order(), Is.EqualTo(Enumerable.Range(0, 100)), output);
        Assert.That(_cluster.Files.Result("feed").Reasons, Has.Some.Contains("all 100 rows are used"));
        Assert.That(exit, Is.EqualTo((int)Verdict.Failed));
    }

    [Test]
    public async Task One_agent_s_errors_stop_all_agents_and_its_story_reaches_the_result()
    {
        var (exit, output) = await _cluster.Run("errors", "Stumble --agents 2 -u 2 -d 10m --max-errors 3");

        var failure = _cluster.Files.Result("errors").Failures.Single();
        Assert.That(exit, Is.EqualTo((int)Verdict.Failed), output);
        Assert.That((failure.Message, failure.Iteration % 2), Is.EqualTo(("InvalidOperationException: An odd one.", 1)));
        Assert.That(failure.Cases, Is.Not.Empty);
    }

    [Test]
    public async Task An_interrupt_stops_all_agents_gracefully_and_the_counts_add_up()
    {
        using var witness = new Witness();
        using var interrupt = new CancellationTokenSource();
        var running = _cluster.Run("stopped", $"Knock --agents 3 -u 3 -d 10m {witness.Flag}", interrupt.Token);
        await Eventually.Holds(() => witness.Requests.Count > 10, () => "No load came.");

        await interrupt.CancelAsync();

        Assert.That((await running).Exit, Is.EqualTo((int)Verdict.Interrupted));
        var iterations = _cluster.Files.Result("stopped").Iterations;
        Assert.That((iterations.Started, iterations.Passed), Is.EqualTo((witness.Requests.Count, witness.Requests.Count)));
    }

    [Test]
    public async Task Agents_with_other_code_are_refused_by_name()
    {
        var lobby = _cluster.Grains.GetGrain<ILobbyGrain>(0);
        var start = Stopwatch.GetTimestamp();
        Roster roster;
        do
        {
            await Task.Delay(20);
            roster = await lobby.Recruit(new Recruitment("too many", Agents: 5, HostedCluster.Code, Request: ""));
        }
        while (roster.Idle + roster.Refusals.Count < 6 && Stopwatch.GetElapsedTime(start) < Eventually.Limit);

        Assert.That(roster.Agents, Is.Empty);
        Assert.That(roster.Refusals[0], Does.StartWith("Agent old is refused: it runs Swarm 0.0.1, not "));
        Assert.That(roster.Refusals[1], Does.StartWith("Agent other is refused: it has another build of My.Bots."));
    }

    [TestCase("run Knock --agents 2", "--agents needs --join")]
    [TestCase("run Knock --join localhost", "--join needs --agents")]
    [TestCase("run Knock --join localhost --agents 2 --local-agents 2", "cannot go with --join")]
    [TestCase("run Knock --local-agents 2 --shard 1/2", "--shard is for agents without a cluster")]
    [TestCase("run Knock --local-agents 0", "\"0\" is too small")]
    [TestCase("agent", "agent needs --join")]
    [TestCase("agent --join http://localhost/x", "\"http://localhost/x\" is not an address")]
    [TestCase("agent --join 30000", "\"30000\" is not an address")]
    [TestCase("silo --redis redis://localhost", "is not a Redis connection string")]
    public async Task Bad_flags_are_refused_with_the_cure(string line, string message)
    {
        var (exit, output) = await HostedCluster.Command(line);

        Assert.That(output, Does.Contain(message));
        Assert.That(exit, Is.EqualTo(2));
    }

    [Test]
    public async Task A_port_in_use_is_refused() =>
        Assert.That(
            (await HostedCluster.Command($"silo --listen {_cluster.Address}")).Output,
            Does.Contain($"cannot listen on {_cluster.Address}"));

    private sealed class WrongClock(TimeSpan error) : TimeProvider
    {
        public override DateTimeOffset GetUtcNow() => base.GetUtcNow() + error;
    }
}

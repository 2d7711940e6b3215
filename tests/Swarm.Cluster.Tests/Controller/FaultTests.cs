using System.Diagnostics;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Controller;

/// <summary>A silo, two agents and a controller, each a process, with tickets changing hands when one of them goes.</summary>
[Explicit, Category("External"), Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class FaultTests
{
    private ProcessSet _processes;
    private Witness _witness;
    private Child _silo;
    private string _address;
    private Child[] _agents;
    private Child _controller;

    [SetUp]
    public async Task StartRun()
    {
        (_processes, _witness) = (new ProcessSet(), new Witness());
        (_silo, _address) = await _processes.Silo();
        _agents = [_processes.Swarm($"agent --join {_address} --name one"), _processes.Swarm($"agent --join {_address} --name two")];
        _controller = _processes.Swarm($"run Meet --join {_address} --agents 2 -u 16 -d 3m --out run {_witness.Flag}");

        // An agent reports each second, so by then figures of both have reached the controller.
        await Eventually.Holds(
            () => _witness.Requests.Count > 200 && _witness.Requests.GroupBy(ticket => ticket.Process, ticket => ticket.At)
                .Count(times => Stopwatch.GetElapsedTime(times.First(), times.Last()).TotalSeconds > 5) == _agents.Length,
            () => _controller.Output);
    }

    [TearDown]
    public void CheckTicketsAndEnd()
    {
        _processes.Dispose();
        _witness.Dispose();
        Assert.That(_witness.Requests.Select(ticket => ticket.Number), Is.Unique, "No ticket is ever delivered twice.");
    }

    [Test]
    public async Task A_killed_agent_is_named_within_15_seconds_its_figures_are_kept_and_the_other_serves_the_next_run()
    {
        _agents[1].Process.Kill();
        var killedAt = Stopwatch.GetTimestamp();

        await _controller.Says("Agent two was lost");
        Assert.That(Stopwatch.GetElapsedTime(killedAt).TotalSeconds, Is.LessThan(15));
        await _controller.Exits((int)Verdict.Invalid);
        var result = _processes.Files.Result("run");
        Assert.That(result.Health.Where(agent => agent.Lost).Select(agent => agent.Agent), Is.EqualTo(["two"]));
        var takenByOne = _witness.Requests.Count(ticket => ticket.Process == _agents[0].Process.Id);
        Assert.That(result.Operations.Single(row => row.Name == "tickets").Count, Is.GreaterThan(takenByOne));

        await _processes.Swarm($"run Knock --join {_address} --agents 1").Exits(0);
    }

    [Test]
    public async Task Without_their_controller_agents_stop_within_30_seconds_and_write_parts_that_merge()
    {
        await KillAndSeeLoadStop(_controller);

        var parts = string.Join(' ', Directory.GetDirectories(_processes.Files["swarm-results"]));
        await _processes.Swarm($"report {parts} --out merged").Exits((int)Verdict.Invalid);
        var merged = _processes.Files.Result("merged");
        Assert.That(merged.Reasons, Has.Some.Contains("the controller was lost"));
        Assert.That(merged.Operations.Single(row => row.Name == "tickets").Count, Is.EqualTo(_witness.Requests.Count));
    }

    [Test]
    public async Task Without_their_silo_agents_stop_within_30_seconds_the_result_is_written_and_they_join_its_successor()
    {
        await KillAndSeeLoadStop(_silo);

        await _controller.Exits((int)Verdict.Invalid);
        Assert.That(_processes.Files.Result("run").Reasons, Has.Some.Contains("the silo"));
        Assert.That(_processes.Files.Result("run").Iterations.Passed, Is.Positive);

        await _processes.Silo($"--listen {_address}");
        await _processes.Swarm($"run Knock --join {_address} --agents 2").Exits(0);
    }

    [Test]
    public async Task A_signal_to_the_controller_stops_all_agents_gracefully_and_loses_no_ticket()
    {
        _controller.Terminate();

        await _controller.Exits((int)Verdict.Interrupted);
        var result = _processes.Files.Result("run");
        Assert.That(result.Iterations.Failed, Is.Zero);
        Assert.That(result.Iterations.Passed, Is.EqualTo(_witness.Requests.Count / 3 * 4));
        Assert.That(_agents.Select(agent => agent.Process.HasExited), Is.All.False);
    }

    [Test]
    public async Task A_signal_to_one_agent_makes_the_run_invalid_and_ends_that_agent()
    {
        _agents[0].Terminate();

        await Task.WhenAll(_controller.Exits((int)Verdict.Invalid), _agents[0].Exits(0));
        Assert.That(_processes.Files.Result("run").Reasons, Has.Some.Contains("Agent one was stopped by a signal"));
    }

    private async Task KillAndSeeLoadStop(Child victim)
    {
        victim.Process.Kill();
        var killedAt = Stopwatch.GetTimestamp();

        await Task.WhenAll(_agents.Select(agent => agent.Says("The figures of agent")));
        Assert.That(Stopwatch.GetElapsedTime(killedAt).TotalSeconds, Is.LessThan(30));
    }
}

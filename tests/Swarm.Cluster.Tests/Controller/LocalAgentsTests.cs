using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Controller;

[Parallelizable(ParallelScope.All)]
internal sealed class LocalAgentsTests
{
    [Test]
    public async Task Groups_form_across_processes_and_none_is_left_behind()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();

        await processes.Swarm($"run Meet --local-agents 2 -u 20 -i 20 --out run {witness.Flag}").Exits(0);

        Assert.That(witness.Requests.Select(ticket => ticket.Number).ToList(), Is.Unique.And.Count.EqualTo(15));
        Assert.That(witness.Requests.Where(ticket => ticket.Process != ticket.Value), Is.Not.Empty);
        Assert.That(witness.Requests.Where(ticket => IsAlive(ticket.Value)), Is.Empty);
        Assert.That(Directory.GetDirectories(processes.Files["run"], "*-part-*"), Is.Empty);
        var seconds = File.ReadLines(Path.Combine(processes.Files["run"], "seconds.csv")).Skip(1);
        Assert.That(
            seconds.Sum(line => int.Parse(line.Split(',')[1], CultureInfo.InvariantCulture)),
            Is.EqualTo(20),
            "a user's output sees every agent");
    }

    [Test]
    public async Task Two_agents_steered_from_10_to_100_a_second_make_the_requests_that_the_two_rates_add_up_to()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();
        var run = processes.Swarm($"run Knock --local-agents 2 --rate 10/s -d 5m --out run {witness.Flag}");
        async Task SteerAfter(int requests, string flags)
        {
            await Eventually.Holds(() => witness.Requests.Count >= requests, () => run.Output);
            await processes.Swarm($"steer run {flags}").Exits(0);
        }

        await SteerAfter(1, "--rate 100/s");
        await SteerAfter(witness.Requests.Count + 30, "--rate 0/s");

        // The last change takes half a second to come into force.
        await Task.Delay(TimeSpan.FromSeconds(1));
        await SteerAfter(0, "--stop");
        await run.Says("Results:");

        var result = processes.Files.Result("run");
        var changes = result.Plan.Changes.Select(change => (decimal)change.AtSeconds).ToList();
        var due = (int)Math.Ceiling((10 * changes[0]) + (100 * (changes[1] - changes[0])));
        var made = witness.Requests.Select(request => (int)request.Number).ToList();
        var amiss = made.Except(Enumerable.Range(0, due)).Concat(Enumerable.Range(0, due).Except(made));

        // An agent that a stall kept from hearing of a change in time says for how long it kept the old rate, to a tenth of a second.
        var lateSeconds = Regex.Matches(string.Join('\n', result.Warnings), @"changed its part of Knock (\S+) late")
            .Sum(late => Quantities.ParseDuration(late.Groups[1].Value).TotalSeconds + 0.1);
        Assert.That(made, Is.Unique);
        Assert.That(amiss.ToList(), Has.Count.AtMost(100 * lateSeconds), run.Output);
        Assert.That(witness.Requests.DistinctBy(request => request.Process).Count(), Is.EqualTo(2));
    }

    [Test, Explicit, Category("External")]
    public async Task Three_agents_make_exactly_220_requests_and_with_one_slow_the_percentiles_are_those_of_the_pooled_samples()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();

        await processes.Swarm($"run Knock --local-agents 3 --rate 11/s --duration 20s --set SlowEvery=3 --out run {witness.Flag}")
            .Says("Results:");

        Assert.That(witness.Requests.Select(request => request.Number).Order(), Is.EqualTo(Enumerable.Range(0, 220)));
        Assert.That(
            witness.Requests.Where(request => request.Number % 3 == 1).DistinctBy(request => request.Process).Count(),
            Is.EqualTo(1));
        var pooled = witness.Requests.Select(request => TimeSpan.FromTicks(request.Value).TotalMilliseconds).Order().ToList();
        var work = processes.Files.Result("run").Operations.Single(row => row.Name == "work");
        Assert.That(new[] { work.P50Ms, work.P90Ms, work.P99Ms }, Is.EqualTo([pooled[109], pooled[197], pooled[217]]).Within(1).Percent);
    }

    [Test, Explicit, Category("External")]
    public async Task Agents_write_their_parts_and_end_when_their_controller_is_killed()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();
        var controller = processes.Swarm($"run Knock --local-agents 2 -u 2 -d 2m --out run {witness.Flag}");
        await Eventually.Holds(() => witness.Requests.DistinctBy(request => request.Process).Count() == 2, () => controller.Output);

        controller.Process.Kill();

        await Eventually.Holds(
            () => !witness.Requests.DistinctBy(request => request.Process).Any(request => IsAlive(request.Process)),
            () => "An agent lives.");
        var parts = Directory.GetDirectories(processes.Files["run"], "*-part-*");
        Assert.That(parts.Sum(part => processes.Files.Result(part).Iterations.Passed), Is.EqualTo(witness.Requests.Count));
    }

    [Test, Explicit, Category("External")]
    public async Task An_agent_whose_thread_pool_is_taken_for_longer_than_the_silence_is_not_lost()
    {
        using var processes = new ProcessSet();

        await processes.Swarm("run Hog --local-agents 1 -i 1 --out run").Exits(0);

        Assert.That(processes.Files.Result("run").Health.Single().ThreadDelayP99Ms, Is.GreaterThan(10_000));
    }

    [Test, Explicit, Category("External"), Platform("Linux")]
    public async Task An_agent_that_is_suspended_is_named_within_15_seconds_and_is_not_left_behind()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();
        var run = processes.Swarm($"run Knock --local-agents 1 -u 1 -d 3m {witness.Flag}");
        await Eventually.Holds(() => !witness.Requests.IsEmpty, () => run.Output);
        var agent = witness.Requests.First().Process;

        await processes.Start("sh", "-c", $"kill -STOP {agent}").Exits(0);

        await run.Exits((int)Verdict.Invalid);
        Assert.That(run.Output, Does.Match("agent-01 was lost: nothing was heard from it for 1[0-4] s"));
        await Eventually.Holds(() => !IsAlive(agent), () => "The agent lives.");
    }

    [Test, Platform("Linux")]
    public async Task A_plan_that_local_agents_cannot_hold_is_refused_before_any_is_started()
    {
        using var witness = new Witness();

        var (exit, output) = await HostedCluster.Command($"run Knock --local-agents 2 -u 1000000 -d 1s --target {witness.Url}");

        Assert.That(exit, Is.EqualTo(2), output);
        Assert.That(output, Does.Contain("--source-address"));
    }

    private static bool IsAlive(long id)
    {
        try
        {
            using var process = Process.GetProcessById((int)id);

            // An orphan that has ended stays listed, without memory, until the system reaps it.
            return process.WorkingSet64 > 0;
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException)
        {
            return false;
        }
    }
}

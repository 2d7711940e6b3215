using System.Collections.Concurrent;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Workers;

internal sealed class LoopingLoadTests : EngineFixture
{
    private readonly ConcurrentQueue<string> _log = new();

    [Test]
    public void Iterations_are_a_total_and_SetUp_is_timed_apart()
    {
        var result = Run(
            new Script { OnSetUp = play => play.Pause(5000), OnRun = play => play.Pause(100), OnTearDown = Log("down") },
            new LoopingPlan(3) { Iterations = 10 });

        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(10, 10, 0, 0, 0)));
        Assert.That(
            (Row(result, "Play.SetUp").Count, Row(result, "Play.SetUp").MinMs, Row(result, "Play").MaxMs),
            Is.EqualTo((3L, 5000.0, 100.0)));
        Assert.That(_log, Has.Count.EqualTo(3));
        Assert.That(result.MeasuredSeconds, Is.EqualTo(0.4).Within(0.11));
    }

    [Test]
    public void Rates_leave_out_SetUp_and_TearDown()
    {
        Func<Script, Task> buy = async play => play.Swarm.Instrumentation.CreateScope("Buy").Dispose();
        var result = Run(
            new Script { OnSetUp = buy, OnRun = play => play.Swarm.UntilStopping(), OnTearDown = buy },
            new LoopingPlan(50) { Duration = Seconds(1) },
            "Buy rate > 1/s");

        Assert.That((Row(result, "Buy").Count, Row(result, "Buy").PerSecond, result.Verdict), Is.EqualTo((100L, 0.0, Verdict.Failed)));
    }

    [Test]
    public void Iterations_of_the_warm_up_alone_do_not_pass_a_run()
    {
        var plan = Plan(new Script { OnRun = play => play.Pause(3000) }, new LoopingPlan { Duration = Seconds(1) });

        Assert.That(Run(plan with { Warmup = Seconds(1) }).Reasons, Is.EqualTo(new[] { "No iteration of Play began after the warm-up." }));
    }

    [Test]
    public void An_iterations_choices_follow_from_the_seed_and_its_number_alone()
    {
        Dictionary<long, long> Draws(LoadPlan load, long seed)
        {
            var draws = new ConcurrentDictionary<long, long>();
            Run(Plan(
                new Script { OnRun = async play => draws[play.Swarm.Iteration] = play.Swarm.Random.NextInt64() },
                load) with
            { Seed = seed });
            return new(draws);
        }

        var all = Draws(new LoopingPlan(5) { Iterations = 50 }, seed: 1);

        Assert.That(all.Values, Is.Unique);
        Assert.That(Draws(new LoopingPlan { Iterations = 1, FirstIteration = 33 }, seed: 1)[33], Is.EqualTo(all[33]));
        Assert.That(Draws(new LoopingPlan { Iterations = 50 }, seed: 2).Values.Intersect(all.Values), Is.Empty);
    }

    [Test]
    public void Shards_run_each_iteration_once_even_with_more_shards_than_instances()
    {
        var ran = new ConcurrentBag<long>();
        foreach (var index in Enumerable.Range(0, 4))
        {
            Shard = new Shard(index, 4);
            Run(
                new Script { OnRun = async play => ran.Add(play.Swarm.Iteration), OnBeforeRun = Log("seed") },
                new LoopingPlan(3) { Iterations = 11 });
        }

        Assert.That(ran, Is.EquivalentTo(Enumerable.Range(0, 11)));
        Assert.That(_log, Has.Count.EqualTo(1));
    }

    [Test]
    public void A_ramp_adds_instances_and_retires_them_through_Stopping()
    {
        var result = Run(
            new Script { OnRun = play => play.Swarm.UntilStopping() },
            new LoopingPlan(new StagedShape(0, [new(Seconds(4), 40), new(Seconds(4), 0)])));

        var levels = result.Series.Take(7).Select(point => point.Gauges[GaugeNames.Instances]);
        Assert.That(levels, Is.EqualTo(new[] { 10, 20, 30, 40, 30, 20, 10 }).Within(1));
        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(40, 40, 0, 0, 0)));
    }

    [Test]
    public void A_supporting_scenario_is_ready_first_and_stops_last_and_hooks_go_around_both()
    {
        var main = new Script
        {
            OnBeforeRun = Log("before"),
            OnSetUp = Log("players up"),
            OnRun = play => play.Pause(1000),
            OnTearDown = Log("players down"),
            OnAfterRun = Log("after"),
        };
        var servers = new Script
        {
            OnSetUp = async play =>
            {
                await play.Pause(2000);
                _log.Enqueue("servers up");
            },
            OnRun = play => play.Swarm.UntilStopping(),
            OnTearDown = Log("servers down"),
        };
        var result = Run(new RunPlan
        {
            Seed = 1,
            Scenarios =
            [
                Scenario(main, new LoopingPlan { Iterations = 2 }),
                Scenario(servers, new LoopingPlan(), "Servers") with { IsSupporting = true },
            ],
        });

        Assert.That(_log, Is.EqualTo(new[] { "before", "servers up", "players up", "players down", "servers down", "after" }));
        Assert.That(
            result.Scenarios.Select(part => (part.Name, part.Iterations.Passed)),
            Is.EqualTo(new[] { ("Play", 2L), ("Servers", 1L) }));
        Assert.That((result.Verdict, result.Iterations.Started), Is.EqualTo((Verdict.Passed, 2L)));
    }

    [Test]
    public void A_mix_by_weight_is_reported_apart_and_together()
    {
        var script = new Script { OnRun = async play => play.Swarm.Metrics.Count("Shared") };
        ScenarioPlan Part(string name, int index) =>
            Scenario(script, new LoopingPlan(4) { Iterations = 101, Share = new([3, 1], index) }, name);
        var result = Run(new RunPlan
        {
            Seed = 1,
            Scenarios = [Part("Browse", 0), Part("Buy", 1)],
            Thresholds = ["Shared count == 25 in Buy"],
        });

        Assert.That(result.Scenarios.Select(part => part.Iterations.Passed), Is.EqualTo(new[] { 76, 25 }));
        Assert.That((result.Verdict, Row(result, "Shared").Count), Is.EqualTo((Verdict.Passed, 101L)));
    }

    [Test]
    public async Task A_million_names_end_in_one_counted_overflow_row_and_leave_nothing_behind()
    {
        var memory = new long[2];
        var script = new Script
        {
            OnRun = async play =>
            {
                play.Swarm.Metrics.Record($"name {play.Swarm.Iteration}", TimeSpan.Zero);
                if (play.Swarm.Iteration is 100_000 or 999_999)
                {
                    memory[play.Swarm.Iteration / 999_999] = GC.GetTotalMemory(forceFullCollection: true);
                }
            },
        };
        var result = await Start(Plan(script, new LoopingPlan { Iterations = 1_000_000 }), TimeProvider.System);

        var rows = result.Operations.Where(operation => operation.Kind == OperationKind.Custom).ToList();
        Assert.That((rows.Count, rows.Sum(row => row.Count)), Is.EqualTo((501, 1_000_000L)));
        Assert.That(Row(result, "(other)").Count, Is.EqualTo(999_500));
        Assert.That(result.Warnings, Has.One.Contains("more than 500 names"));
        Assert.That(memory[1] - memory[0], Is.LessThan(8 * 900_000), "less than a word for each iteration");
    }

    private Func<Script, Task> Log(string line) => async _ => _log.Enqueue(line);
}

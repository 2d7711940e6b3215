using System.Text.Json;
using Swarm.Abstractions;

namespace Swarm.Results.Tests.Runs;

internal sealed class RunAggregatorTests
{
    [TestCase("Ping p99 < 100ms", "Held")]
    [TestCase("Ping p99 < 100ms per 2s", "Broken")]
    [TestCase("Ping rate >= 99/s per 4s", "Held")]
    [TestCase("Ping rate > 200/s", "Broken")]
    [TestCase("Ping bytes <= 2kB/s per 1s", "Held")]
    [TestCase("Ping mean < 11ms", "Broken")]
    [TestCase("connected min >= 50", "Held")]
    [TestCase("connected max < 50 per 1s", "Broken")]
    [TestCase("Ping p99 < 1s in Other", "NoData")]
    [TestCase("Ping rate > 1/s per 1m", "NoData")]
    public void A_threshold_is_judged_over_the_run_or_over_each_window(string threshold, string status)
    {
        var result = Replay(
            Plan(threshold),
            Enumerable.Range(0, 10).Select(second => Snapshot("a", second, 10, slow: second == 5 ? 5 : 0)));

        Assert.That(result.Thresholds.Single().Status.ToString(), Is.EqualTo(status));
        Assert.That(result.Verdict, Is.EqualTo(status == "Held" ? Verdict.Passed : Verdict.Failed));
    }

    [Test]
    public void A_second_without_samples_breaks_a_limit_on_throughput()
    {
        var result = Replay(
            Plan("Ping rate > 1/s per 1s"),
            Enumerable.Range(0, 5).Select(second =>
                Snapshot("a", second, 5) is var taken && second == 2 ? taken with { Operations = [] } : taken));

        Assert.That(
            result.Thresholds.Single().Breaches.Select(breach => (breach.FromSeconds, breach.ToSeconds)),
            Is.EqualTo(new[] { (2.0, 3.0) }));
    }

    [Test]
    public void A_threshold_without_samples_fails_and_suggests_the_nearest_name() => Assert.That(
        Replay(Plan("Pnig p99 < 100ms"), [Snapshot("a", 0, 1)]).Reasons,
            Is.EqualTo(new[]
            {
                "The threshold \"Pnig p99 < 100ms\" had no data: nothing named \"Pnig\" was measured; the nearest name is \"Ping\".",
            }));

    [Test]
    public void Agents_merge_by_histogram_and_a_repeat_counts_once()
    {
        var result = Replay(Plan(), [Snapshot("a", 0, 1), Snapshot("a", 0, 1), Snapshot("b", 0, 1, slow: 30)], "a", "b");

        Assert.That((result.Iterations.Started, result.Series.Single().Gauges["connected"]), Is.EqualTo((200L, 100L)));
        Assert.That(new[] { result.Operations[0].P50Ms, result.Operations[0].P90Ms }, Is.EqualTo(new[] { 10, 500 }).Within(1).Percent);
    }

    [Test]
    public void A_lost_agent_is_named_and_its_figures_are_kept()
    {
        var aggregator = new RunAggregator(Plan(), ["a", "b"]);
        aggregator.Add(Snapshot("a", 0, 1));
        aggregator.Add(Snapshot("b", 0, 9));
        aggregator.Lose("b", "it fell silent.");

        var result = aggregator.Result();
        Assert.That((result.Verdict, result.Iterations.Started, result.IsComplete), Is.EqualTo((Verdict.Invalid, 200L, true)));
        Assert.That(result.Reasons, Is.EqualTo(new[] { "Agent b was lost: it fell silent." }));
    }

    [TestCase(true, null, 0, "Invalid")]
    [TestCase(false, null, 0, "Passed")]
    [TestCase(false, "Ping p99 < 100ms", 1, "Failed")]
    [TestCase(false, "Ping p99 < 100ms", 450, "Invalid")]
    public void A_busy_CPU_is_invalid_only_at_a_set_rate_or_when_it_explains_a_breach(
        bool atRate, string? threshold, int queuedMs, string verdict)
    {
        var queued = new Histogram();
        queued.Record(queuedMs * 1_000_000L);
        var plan = Plan(threshold is null ? [] : [threshold]) with
        {
            Scenarios = [new("Ping", atRate ? new RatePlan(100) : new LoopingPlan())],
        };
        var result = Replay(plan, Enumerable.Range(0, 10).Select(second =>
            Snapshot("a", second, 10, slow: 5) with
            {
                Health = new HealthSample { Seconds = 1, Cpu = 0.99, Cores = 2, ThreadDelay = queued },
            }));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons.Concat(result.Warnings), Has.One.StartsWith("Swarm was overloaded for 10 s"));
    }

    [TestCase(0.48, "one", 2, 0, "Invalid")]
    [TestCase(0.40, "one", 2, 0, "Passed")]
    [TestCase(0.48, "another", 2, 0, "Passed")]
    [TestCase(0.48, "one", 1, 0, "Passed")]
    [TestCase(0.48, "one", 2, 60, "Passed")]
    public void The_CPU_of_processes_that_use_one_machine_at_one_time_adds_up(
        double cpu, string machineOfB, int processOfB, int secondsLater, string verdict)
    {
        IntervalSnapshot On(string machine, int process, IntervalSnapshot taken, int later = 0) => taken with
        {
            At = taken.At.AddSeconds(later),
            Health = new HealthSample { Seconds = 1, Cpu = cpu, Cores = 2, SharedCores = machine, ProcessId = process },
        };

        var result = Replay(
            Plan() with { Scenarios = [new("Ping", new RatePlan(200))] },
            Enumerable.Range(0, 10).SelectMany(second => new[]
            {
                On("one", 1, Snapshot("a", second, 10)), On(machineOfB, processOfB, Snapshot("b", second, 10), secondsLater),
            }),
            "a",
            "b");

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.All.Contains("96% of 2 cores with the other agents on its machine"));
    }

    [TestCase(50, "Passed")]
    [TestCase(49, "Failed")]
    public void A_gauge_counts_an_agent_in_the_seconds_that_it_reported_as_one_and_not_once_it_winds_down(int level, string verdict)
    {
        static Dictionary<string, GaugeLevel> Connected(int bots) => new() { ["connected"] = new(bots, 50) };
        IntervalSnapshot[] late =
        [
            Snapshot("b", 0, 10) with { ElapsedSeconds = 3.2, Gauges = Connected(level) },
            Snapshot("b", 3, 4) with { Sequence = 1, ElapsedSeconds = 4.4, Gauges = Connected(20) },
        ];

        var result = Replay(
            Plan("connected min >= 100"), [.. Enumerable.Range(0, 5).Select(second => Snapshot("a", second, 5)), .. late], "a", "b");

        Assert.That((result.Verdict.ToString(), result.Gauges.Single().Min), Is.EqualTo((verdict, 50.0 + level)));
    }

    [TestCase(4.9, "Passed")]
    [TestCase(0.1, "Invalid")]
    public void Looping_instances_that_stood_still_only_for_the_garbage_collector_saturated_Swarm_and_pass(double busy, string verdict)
    {
        var paused = new HealthSample { Seconds = 5, SuspendedSeconds = 5, SuspendedBusySeconds = busy };

        var result = Replay(Plan(), Enumerable.Range(0, 10).Select(second => Snapshot("a", second, 10))
            .Select(taken => taken.Second == 3 ? taken with { Health = paused } : taken));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
    }

    [TestCase(0.99, 10, "Invalid")]
    [TestCase(0.5, 1, "Invalid")]
    [TestCase(0.5, 9, "Failed")]
    [TestCase(0.05, 1, "Failed")]
    public void A_rate_that_Swarms_own_CPU_kept_looping_instances_from_is_invalid(double cpu, int callMs, string verdict)
    {
        var calls = new OperationTotals();
        Enumerable.Range(0, 100).ToList().ForEach(_ => calls.Record(Outcome.Ok, callMs * 1_000_000L));

        var result = Replay(Plan("Ping rate > 500/s"), Enumerable.Range(0, 10).Select(second => Snapshot("a", second, 10)).Select(taken =>
            taken with
            {
                Operations = [.. taken.Operations, new OperationInterval("Ping", OperationKind.Call, "Api/Ping", IsWarmup: false, calls)],
                Health = new HealthSample { Seconds = 1, Cpu = cpu, Cores = 2 },
            }));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
    }

    [TestCase(11, null, "Invalid")]
    [TestCase(0.3, null, "Passed")]
    [TestCase(0.6, "Ping max < 100ms", "Invalid")]
    [TestCase(0.1, "Ping max < 100ms", "Failed")]
    public void A_suspended_agent_is_never_the_backends_fault(double seconds, string? threshold, string verdict)
    {
        var result = Replay(Plan(threshold is null ? [] : [threshold]), Enumerable.Range(0, 20).Select(second => second == 5
            ? Snapshot("a", second, 20, slow: 1) with { Health = new HealthSample { Seconds = 1, SuspendedSeconds = seconds } }
            : Snapshot("a", second, 20)));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.Exactly(verdict == "Invalid" ? 1 : 0).StartsWith("Swarm stood still for"));
    }

    [Test]
    public void A_pause_that_broke_nothing_does_not_spoil_a_search_for_failures()
    {
        var result = Replay(Plan() with { SeeksFailures = true }, Enumerable.Range(0, 20).Select(second => second == 5
            ? Snapshot("a", second, 20) with { Health = new HealthSample { Seconds = 1, SuspendedSeconds = 11 } }
            : Snapshot("a", second, 20)));

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed));
    }

    [TestCase(0, 450, "Invalid")]
    [TestCase(0, 100, "Failed")]
    [TestCase(5, 450, "Failed")]
    public void Compiling_explains_only_the_first_samples_and_only_as_far_as_it_lasted(int slowLater, int compilingMs, string verdict)
    {
        var first = Snapshot("a", 0, 2, slow: 4) with { Health = new HealthSample { Seconds = 1, CompilingMs = compilingMs } };
        var cold = first.Operations[0].Totals.ColdTimes = new Histogram();
        Enumerable.Range(0, 4).ToList().ForEach(_ => cold.Record(500_000_000));

        var result = Replay(Plan("Ping p99 < 100ms"), [first, Snapshot("a", 1, 2, slowLater)]);

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.Exactly(verdict == "Invalid" ? 1 : 0).Contains("--warmup"));
    }

    [TestCase("Ping p99 < 100ms", 450, "Invalid")]
    [TestCase("Ping p99 < 100ms", 300, "Failed")]
    [TestCase("Ping p99 < 400ms", 150, "Failed")]
    [TestCase("Ping p99 < 0.1ms", 900, "Failed")]
    public void Compiling_explains_a_run_of_only_first_samples_if_it_was_most_of_their_time(string limit, int compilingMs, string verdict)
    {
        var only = Snapshot("a", 0, 1, slow: 100) with { Health = new HealthSample { Seconds = 1, CompilingMs = compilingMs } };
        only.Operations[0].Totals.ColdTimes = only.Operations[0].Totals.Times;

        Assert.That(Replay(Plan(limit), [only]).Verdict.ToString(), Is.EqualTo(verdict));
    }

    [TestCase(5, 490, "Invalid")]
    [TestCase(5, 20, "Failed")]
    [TestCase(1, 490, "Failed")]
    public void A_collection_explains_only_the_samples_of_its_own_time_and_length(int pausedIn, int longestMs, string verdict)
    {
        var result = Replay(Plan("Ping p99 < 100ms"), Enumerable.Range(0, 10).Select(second =>
            Snapshot("a", second, 10, slow: second == 5 ? 40 : 0) with
            {
                Health = second == pausedIn ? new() { Seconds = 1, GcPauseMs = 490, LongestGcPauseMs = longestMs } : new() { Seconds = 1 },
            }));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.Exactly(verdict == "Invalid" ? 1 : 0).Contains("to collect garbage"));
    }

    [TestCase(30, "Failed")]
    [TestCase(0, "Invalid")]
    public void A_breach_that_remains_in_the_seconds_when_Swarm_did_not_queue_is_the_backends(int slowOtherwise, string verdict)
    {
        var queued = new Histogram();
        queued.Record(450_000_000);

        var result = Replay(Plan("Ping p99 < 100ms"), Enumerable.Range(0, 10).Select(second => second == 5
            ? Snapshot("a", second, 10, slow: 30) with { Health = new HealthSample { Seconds = 1, ThreadDelay = queued } }
            : Snapshot("a", second, 10, slowOtherwise)));

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
    }

    [Test]
    public void A_long_run_keeps_a_bounded_series_that_loses_no_count_and_no_spike()
    {
        var result = Replay(
            Plan(),
            Enumerable.Range(0, 3000).Select(second => Snapshot("a", second, 3000, slow: second == 1234 ? 100 : 0)));

        Assert.That(result.Series, Has.Count.InRange(180, TimeSeries.MaxPoints));
        Assert.That(result.Series.Sum(point => point.Operations[0].Count), Is.EqualTo(300_000));
        Assert.That(result.Series.Single(point => point.Operations[0].P99Ms > 400).Second, Is.EqualTo(1232));
    }

    [Test]
    public void A_series_keeps_Swarms_gauges_and_the_same_others_however_many_a_scenario_has()
    {
        var own = Enumerable.Range(0, 60).Select(number => $"queue {number}").ToList();
        IntervalSnapshot WithGauges(int second, IEnumerable<string> names) => Snapshot("a", second, 2) with
        {
            Gauges = names.Concat(GaugeNames.BuiltIn).ToDictionary(name => name, _ => new GaugeLevel(1, 1)),
        };

        var series = Replay(Plan(), [WithGauges(0, own), WithGauges(1, Enumerable.Reverse(own))]).Series;

        Assert.That(series, Has.Count.EqualTo(2));
        Assert.That(
            series.Select(point => point.Gauges.Keys),
            Is.All.EquivalentTo(own.Take(TimeSeries.MaxScenarioGauges).Concat(GaugeNames.BuiltIn)));
    }

    [Test]
    public void Snapshots_and_results_survive_JSON()
    {
        var stored = JsonSerializer.Deserialize<IntervalSnapshot>(
            JsonSerializer.Serialize(Snapshot("a", 0, 1, slow: 3), ResultJson.Compact),
            ResultJson.Compact);
        var json = JsonSerializer.Serialize(Replay(Plan("Ping p99 < 1s"), [stored]), ResultJson.Indented);

        Assert.That(
            json,
            Is.EqualTo(JsonSerializer.Serialize(Replay(Plan("Ping p99 < 1s"), [Snapshot("a", 0, 1, slow: 3)]), ResultJson.Indented)));
        Assert.That(
            JsonSerializer.Serialize(JsonSerializer.Deserialize<RunResult>(json, ResultJson.Indented), ResultJson.Indented),
            Is.EqualTo(json));
        Assert.That(json, Does.Contain("\"verdict\": \"passed\"").And.Contain("\"kind\": \"iteration\""));
    }

    private static RunPlan Plan(params string[] thresholds) =>
        new() { Seed = 1, Scenarios = [new("Ping", new LoopingPlan())], Thresholds = thresholds };

    private static RunResult Replay(RunPlan plan, IEnumerable<IntervalSnapshot> snapshots, params string[] agents)
    {
        var aggregator = new RunAggregator(plan, agents is [] ? ["a"] : agents);
        snapshots.ToList().ForEach(snapshot => aggregator.Add(snapshot));
        return aggregator.Result();
    }

    /// <summary>A second of 100 iterations that take 10 ms, but for some that take 500.</summary>
    private static IntervalSnapshot Snapshot(string agent, int second, int seconds, int slow = 0)
    {
        var totals = new OperationTotals { BytesSent = 1000, BytesReceived = 1000 };
        for (var i = 0; i < 100; i++)
        {
            totals.Record(Outcome.Ok, i < slow ? 500_000_000 : 10_000_000);
        }

        var isLast = second == seconds - 1;
        return new IntervalSnapshot
        {
            Agent = agent,
            Sequence = second,
            Second = second,
            ElapsedSeconds = second + 1,
            At = DateTimeOffset.UnixEpoch.AddSeconds(second + 1),
            StartsEndedAt = isLast ? seconds : null,
            IsLast = isLast,
            Operations = [new OperationInterval("Ping", OperationKind.Iteration, "Ping", IsWarmup: false, totals)],
            Gauges = new Dictionary<string, GaugeLevel> { ["connected"] = new(50, 50) },
        };
    }
}

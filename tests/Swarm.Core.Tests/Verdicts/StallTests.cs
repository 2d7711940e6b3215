using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

internal sealed class StallTests : EngineFixture
{
    [SetUp]
    public void UseFineSteps() => Step = TimeSpan.FromMilliseconds(10);

    [TestCase("Api/Work p99 < 100ms", 3, double.MaxValue)]
    [TestCase("Play p99 < 100ms", 3, double.MaxValue)]
    [TestCase("Api/Work errors < 1%", 3, double.MaxValue)]
    [TestCase("Play errors < 1%", 3, double.MaxValue)]
    [TestCase("Api/Work p99 < 100ms", 2, 6)]
    [TestCase("Api/Work p90 < 100ms", 2, 6)]
    [TestCase("Api/Work mean < 100ms", 2, 6)]
    [TestCase("Api/Work p99 < 100ms per 7s", 2, 6)]
    [TestCase("Api/Work p99 < 3s", 5, 9)]
    public void A_limit_cannot_hold_on_the_samples_that_a_stall_let_through(string limit, double from, double to)
    {
        var result = Loop(new FakeBackend(Clock) { Latency = Step, Frozen = (from, to), CallTimeout = Seconds(5) }, limit);

        Assert.That((result.Verdict, result.Thresholds.Single().Status), Is.EqualTo((Verdict.Failed, ThresholdStatus.Broken)));
        Assert.That(result.Thresholds.Single().Detail, Does.Contain("in the samples that a stall let through"));
    }

    [Test]
    public void A_stall_that_begins_in_the_warm_up_counts_too()
    {
        var backend = new FakeBackend(Clock) { Latency = Step, Frozen = (0.5, 3) };

        var result = Run(
            Plan(Calling(backend), new LoopingPlan(2) { Duration = Seconds(4) }, "Api/Work p99 < 100ms") with { Warmup = Seconds(1) });

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Failed));
    }

    [Test]
    public void Instances_that_part_of_the_backend_holds_for_most_of_the_run_are_a_stall()
    {
        var (sound, frozen) = (new FakeBackend(Clock) { Latency = Step }, new FakeBackend(Clock) { Latency = Step, Frozen = (1, 5) });
        var script = new Script { OnRun = play => (play.Swarm.Instance == 0 ? sound : frozen).Call(play.Kept), OnSetUp = Keep };

        Assert.That(Run(script, new LoopingPlan(2) { Duration = Seconds(5) }, "Api/Work p99 < 100ms").Verdict, Is.EqualTo(Verdict.Failed));
    }

    [TestCase("Shop", Verdict.Failed)]
    [TestCase("Chat", Verdict.Passed)]
    public void A_limit_in_one_scenario_of_a_mix_sees_its_stall_though_the_others_got_answers(string scenario, Verdict verdict)
    {
        var load = new LoopingPlan(1) { Duration = Seconds(5) };
        var shop = Scenario(Calling(new FakeBackend(Clock) { Latency = Step, Frozen = (2, 3.5) }), load, "Shop");
        var chat = Scenario(Calling(new FakeBackend(Clock) { Latency = Step }), load, "Chat");

        var result = Run(new RunPlan { Seed = 7, Scenarios = [shop, chat], Thresholds = [$"Api/Work p99 < 100ms in {scenario}"] });

        Assert.That(result.Verdict, Is.EqualTo(verdict));
    }

    [TestCase("Api/Work p99 < 5s", 2, 6)]
    [TestCase("Api/Work p99 < 100ms", 0, 0.5)]
    [TestCase("Api/Work p50 < 100ms", 2, 4)]
    [TestCase("Api/Work errors < 1%", 2, 6)]
    public void A_stall_that_the_limit_has_room_for_breaks_nothing(string limit, double from, double to) =>
        Assert.That(Loop(new FakeBackend(Clock) { Latency = Step, Frozen = (from, to) }, limit).Reasons, Is.Empty);

    [Test]
    public void Errors_that_a_threshold_allows_pass() =>
        Assert.That(Loop(new FakeBackend(Clock) { Latency = Step, RefusesEvery = 200 }, "Api/Work errors < 1%").Reasons, Is.Empty);

    [Test]
    public void Rare_slow_calls_among_instances_that_go_on_are_no_stall()
    {
        var backend = new FakeBackend(Clock) { Latency = Step, DropsEvery = 300, CallTimeout = Seconds(1) };

        var result = Run(Calling(backend), new LoopingPlan(6) { Duration = Seconds(5) }, "Api/Work errors < 1%", "Api/Work p99 < 100ms");

        Assert.That((result.Verdict, result.Iterations.Failed > 3), Is.EqualTo((Verdict.Passed, true)));
    }

    [Test]
    public void A_long_pause_of_the_scenarios_own_is_no_stall() => Assert.That(
        Run(
            new Script { OnRun = play => play.Pause(play.Swarm.Iteration == 70 ? 2000 : 10) },
            new LoopingPlan(1) { Iterations = 161 },
            "Play p99 < 100ms").Reasons,
        Is.Empty);

    private static async Task Keep(Script play) => play.Kept = play.NewBot();

    private static Script Calling(FakeBackend backend) => new() { OnSetUp = Keep, OnRun = play => backend.Call(play.Kept) };

    private RunResult Loop(FakeBackend backend, string limit) => Run(Calling(backend), new LoopingPlan(2) { Duration = Seconds(7) }, limit);
}

using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Health;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Workers;

/// <summary>Load that was not made is never a pass, and the verdict names who held it back.</summary>
internal sealed class LoadMadeTests : EngineFixture
{
    private static readonly LoopingPlan RampAndHold = Ramp((2, 100), (2, 100));

    public LoadMadeTests() => Step = Seconds(0.25);

    [TestCase(10)]
    [TestCase(1)]
    [TestCase(90)]
    public void A_ramp_that_slow_logins_hold_back_fails_with_the_load_that_was_reached(int quick)
    {
        var result = Run(LogsIn(instance => instance < quick ? 0 : 6), RampAndHold);

        Assert.That((result.Verdict, PeakInstances(result)), Is.EqualTo((Verdict.Failed, quick)));
        Assert.That(result.Reasons.Single(), Does.StartWith($"Play reached {quick} of the 100 instances").And.Contain("The backend held"));
    }

    [TestCase(0)]
    [TestCase(0.5)]
    [TestCase(1.5)]
    public void A_ramp_may_lag_by_an_ordinary_SetUp(double seconds) =>
        Assert.That(Run(LogsIn(_ => seconds), Ramp((4, 100))).Reasons, Is.Empty);

    [Test]
    public void SetUps_that_take_most_of_the_run_are_not_ordinary() =>
        Assert.That(Run(LogsIn(_ => 3), RampAndHold).Verdict, Is.EqualTo(Verdict.Failed));

    [Test]
    public void A_load_that_is_reached_only_near_the_end_fails()
    {
        var result = Run(LogsIn(instance => instance < 10 ? 0 : 4), Ramp((1, 100), (5, 100)));

        Assert.That((result.Verdict, PeakInstances(result)), Is.EqualTo((Verdict.Failed, 100)));
        Assert.That(result.Reasons.Single(), Does.Contain("of their time went on slow SetUps"));
    }

    [Test]
    public void Slow_SetUps_before_the_clock_cost_no_load() =>
        Assert.That(Run(LogsIn(instance => instance < 10 ? 0 : 6), new LoopingPlan(20) { Duration = Seconds(1) }).Reasons, Is.Empty);

    [Test]
    public void A_ramp_that_the_scenarios_own_pauses_hold_back_is_invalid()
    {
        var script = new Script { OnSetUp = play => play.Pause(play.Swarm.Instance < 10 ? 0 : 6000), OnRun = play => Call(play, 0.5) };

        Assert.That(Run(script, RampAndHold).Verdict, Is.EqualTo(Verdict.Invalid));
    }

    [Test]
    public void StopRun_changes_what_a_ramp_asked_for()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                await Call(play, 0.5);
                play.Swarm.StopRun("enough");
            },
        };

        Assert.That(Run(script, RampAndHold).Reasons, Is.Empty);
    }

    [TestCase(0.5, 0, 20)]
    [TestCase(30, 10, 10)]
    public void Retired_instances_get_the_grace_and_never_add_to_the_next_ramp_up(double grace, int inTheDip, int begun)
    {
        var (sessions, counts) = (0, new ConcurrentQueue<int>());
        var script = new Script
        {
            OnRun = async play =>
            {
                counts.Enqueue(Interlocked.Increment(ref sessions));
                await play.Pause(8000).ContinueWith(_ => Interlocked.Decrement(ref sessions), TaskScheduler.Current);
            },
        };
        var load = Ramp((0, 10), (1.5, 10), (0, 0), (2, 0), (0, 10), (2, 10));
        var levels = Run(Plan(script, load) with { Grace = Seconds(grace) }).Series.Select(point => point.Gauges["instances"]).ToList();

        Assert.That(new[] { levels[0], levels[2], levels[4] }, Is.EqualTo(new[] { 10, inTheDip, 10 }));
        Assert.That((counts.Max(), counts.Count), Is.EqualTo((10, begun)));
    }

    [Test]
    public void A_recalled_worker_makes_a_new_instance_once_the_retired_one_has_ended()
    {
        var stoppingAtStart = new ConcurrentDictionary<int, bool>();
        var script = new Script
        {
            OnRun = play =>
            {
                stoppingAtStart.AddOrUpdate(play.Swarm.Instance, false, (_, _) => play.Swarm.Stopping.IsCancellationRequested);
                return play.Pause(2000);
            },
        };
        var result = Run(script, Ramp((0, 3), (0.5, 3), (0, 0), (0.5, 0), (0, 3), (4, 3)));

        Assert.That((result.Verdict, PeakInstances(result), result.Iterations.Passed), Is.EqualTo((Verdict.Passed, 3, 9)));
        Assert.That(stoppingAtStart.Values, Has.Count.EqualTo(6).And.All.False);
    }

    [Test]
    public void With_no_cap_instances_grow_to_what_the_rate_needs()
    {
        Step = Seconds(0.1);
        var result = Run(new Script { OnRun = play => play.Pause(1000) }, new RatePlan(1500) { Duration = Seconds(1) });

        Assert.That(result.Iterations.Passed, Is.EqualTo(1500));
        Assert.That(PeakInstances(result), Is.InRange(1100, 1500));
        Assert.That(Row(result, "Play").MaxMs, Is.LessThan(1200), "the pause, a step of the clock, and one for a full pool to drain");
        Assert.That(result.Reasons, Has.None.Contains("instance"));
    }

    [Test]
    public void Reaching_the_bound_fails_the_run_if_the_backend_held_the_instances()
    {
        InstanceLimit = new(20, InstanceLimitSource.Descriptors);
        var result = Run(new Script { OnRun = play => Call(play, 1) }, new RatePlan(40) { Duration = Seconds(2) });

        Assert.That((result.Verdict, PeakInstances(result)), Is.EqualTo((Verdict.Failed, 20)));
        Assert.That(result.Reasons.Single(), Does.Contain("limit of 20 instances").And.Contain("The backend held"));
    }

    [TestCase(null, "ulimit -n")]
    [TestCase(20, "Raise --instances")]
    public void A_limit_that_is_too_low_for_the_scenarios_own_pauses_is_invalid_and_names_the_cure(int? cap, string cure)
    {
        InstanceLimit = new(20, InstanceLimitSource.Descriptors);
        var result = Run(Thinks(1), new RatePlan(40) { Duration = Seconds(2), MaxInstances = cap });

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(result.Reasons.Single(), Does.Contain("not the backend").And.Contain(cure));
    }

    [Test]
    public void A_cap_beats_the_bound()
    {
        InstanceLimit = new(20, InstanceLimitSource.Descriptors);

        Assert.That(Run(Thinks(1), new RatePlan(40) { Duration = Seconds(2), MaxInstances = 60 }).Reasons, Is.Empty);
    }

    [TestCase(true, Verdict.Failed)]
    [TestCase(false, Verdict.Invalid)]
    public void Dropped_starts_are_the_backends_fault_only_if_there_is_one(bool calls, Verdict verdict)
    {
        var script = new Script { OnRun = play => calls ? Call(play, 1) : Task.Delay(Seconds(1), Clock) };
        var result = Run(Plan(script, new RatePlan(10) { Duration = Seconds(2), MaxInstances = 1 }) with { Grace = Seconds(1.5) });

        Assert.That((result.Verdict, result.Iterations.Dropped), Is.EqualTo((verdict, 16)));
    }

    [TestCase(20_000, 64L << 30, 9925, InstanceLimitSource.Descriptors)]
    [TestCase(1_000_000, 1L << 30, 4096, InstanceLimitSource.Memory)]
    [TestCase(null, -1, 1000, InstanceLimitSource.Memory)]
    [TestCase(100, 1L << 30, 1, InstanceLimitSource.Descriptors)]
    public void The_bound_follows_from_free_descriptors_and_memory(long? descriptors, long bytes, int count, InstanceLimitSource source) =>
        Assert.That(ProcessRoom.Of(descriptors, bytes), Is.EqualTo(new InstanceLimit(count, source)));

    private static LoopingPlan Ramp(params (double Seconds, int Target)[] stages) =>
        new(new StagedShape(0, [.. stages.Select(stage => new Stage(Seconds(stage.Seconds), stage.Target))]));

    private static double PeakInstances(RunResult result) => result.Gauges.Single(gauge => gauge.Name == "instances").Max;

    private static Script Thinks(double seconds) => new()
    {
        OnRun = async play =>
        {
            await Call(play, 0);
            await play.Pause(seconds * 1000);
        },
    };

    private static Script LogsIn(Func<int, double> seconds) =>
        new() { OnSetUp = play => Call(play, seconds(play.Swarm.Instance)), OnRun = play => Call(play, 0.5) };

    private static async Task Call(Script play, double seconds)
    {
        var bot = play.NewBot().Context;
        var start = bot.Time.GetTimestamp();
        await Task.Delay(Seconds(seconds), bot.Time, play.Swarm.Cancellation);
        bot.Observer.OnFinished(bot, new Sample(new Operation(OperationKind.Call, "Game/Play"), start, bot.Time.GetTimestamp()));
    }
}

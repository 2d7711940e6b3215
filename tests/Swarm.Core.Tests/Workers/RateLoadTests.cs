using System.Collections.Concurrent;
using System.Diagnostics;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Workers;

internal sealed class RateLoadTests : EngineFixture
{
    [Test]
    public void Eight_a_second_for_ten_seconds_is_exactly_eighty()
    {
        var ran = new ConcurrentBag<long>();
        var result = Run(
            new Script { OnRun = async play => ran.Add(play.Swarm.Iteration) },
            new RatePlan(8) { Duration = Seconds(10) });

        Assert.That(ran, Is.EquivalentTo(Enumerable.Range(0, 80)));
        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(80, 80, 0, 0, 0)));
        Assert.That((result.Verdict, Row(result, "Play").PerSecond), Is.EqualTo((Verdict.Passed, 8.0)));
    }

    [TestCase(100, 10)]
    [TestCase(200, 10)]
    [TestCase(200, 1000)]
    public void A_freeze_shows_in_every_start_that_it_held_up(int rate, int instances)
    {
        Step = Seconds(1.0 / rate);
        var thaw = Clock.GetUtcNow() + Seconds(6);
        var result = Run(
            new Script
            {
                OnRun = play => thaw - Clock.GetUtcNow() is { TotalSeconds: > 0 and <= 2 } left
                    ? Task.Delay(left, Clock)
                    : Task.CompletedTask,
            },
            new RatePlan(rate) { Duration = Seconds(10), MaxInstances = instances },
            "Play p99 < 100ms");

        Assert.That(result.Iterations.Passed, Is.EqualTo(rate * 10));
        Assert.That(Row(result, "Play").P90Ms, Is.EqualTo(1000).Within(2).Percent);
        Assert.That(Row(result, "Play").P99Ms, Is.EqualTo(1900).Within(2).Percent);
        Assert.That(result.Reasons.Single(), Does.StartWith("The threshold \"Play p99 < 100ms\" broke: p99 was 1,"));
        Assert.That(result.Health.Single().LatenessP99Ms, Is.LessThan(50), "waiting for a free instance is not Swarm's delay");
    }

    [Test]
    public void Starts_that_overflow_the_queue_or_outlast_the_grace_are_dropped_and_never_pass()
    {
        var plan = Plan(new Script { OnRun = play => play.Pause(1000) }, new RatePlan(10) { Duration = Seconds(15), MaxInstances = 1 });
        var result = Run(plan with { Grace = Seconds(2.5) });

        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(18, 17, 0, 1, 132)));
        Assert.That(result.Gauges.Single(gauge => gauge.Name == "backlog").Max, Is.InRange(99, 100));
        Assert.That(result.Reasons, Has.One.StartsWith("132 starts of Play found no free instance"));
    }

    [Test]
    public async Task A_rate_far_beyond_the_machine_takes_no_more_memory_than_its_bounds_allow()
    {
        InstanceLimit = new InstanceLimit(100, InstanceLimitSource.Memory);
        var plan = Plan(new Script { OnRun = play => play.Pause(60_000) }, new RatePlan(10_000_000) { Duration = Seconds(0.15) });

        var result = await Start(plan with { Grace = Seconds(0.1) }, TimeProvider.System);

        double Most(string name) => result.Gauges.Single(gauge => gauge.Name == name).Max;
        Assert.That((Most("backlog"), result.Verdict), Is.EqualTo((1_000_000.0, Verdict.Invalid)));
        Assert.That(Most("instances"), Is.AtMost(100));
        Assert.That(result.Iterations.Dropped, Is.InRange(1_499_900, 1_500_000));
    }

    [Test]
    public void A_warm_up_comes_first_and_is_reported_apart()
    {
        var plan = Plan(
            new Script { OnRun = play => play.Pause(play.Swarm.Iteration < 20 ? 900 : 50) },
            new RatePlan(10) { Duration = Seconds(3), MaxInstances = 100 },
            "Play max < 200ms");
        var result = Run(plan with { Warmup = Seconds(2) });

        Assert.That((result.Verdict, result.Iterations.Started, result.Warmup.Iterations.Started), Is.EqualTo((Verdict.Passed, 30L, 20L)));
    }

    [Test]
    public void A_failed_SetUp_takes_the_place_of_a_start()
    {
        var result = Run(
            new Script { OnSetUp = _ => throw new InvalidOperationException("refused") },
            new RatePlan(5) { Duration = Seconds(2) });

        Assert.That(result.Iterations.Started, Is.EqualTo(10).Within(1));
        Assert.That((result.Iterations.Passed, result.Iterations.Dropped, result.Verdict), Is.EqualTo((0L, 0L, Verdict.Failed)));
    }

    [Test]
    public void The_load_comes_back_in_full_after_an_outage()
    {
        var began = Clock.GetUtcNow();
        bool IsDown() => (Clock.GetUtcNow() - began).TotalSeconds is >= 4 and < 6;
        var script = new Script
        {
            OnSetUp = async play => play.Kept = IsDown() ? throw new IOException("refused") : play.NewBot(),
            OnRun = async play =>
            {
                for (var tick = 0; tick < 30 && !IsDown(); tick++)
                {
                    await play.Pause(100);
                }

                if (IsDown())
                {
                    play.Kept.Context.Observer.OnDisconnected(play.Kept.Context, "c1", new IOException("reset"));
                }
            },
        };
        var result = Run(script, new RatePlan(10) { Duration = Seconds(10) });

        Assert.That(result.Iterations.Passed, Is.InRange(48, 52), "the starts of the first second and of the last four");
        Assert.That(result.Iterations.Started, Is.InRange(100, 130));
    }

    [Test]
    public async Task A_scenario_that_burns_all_the_CPU_makes_the_run_invalid()
    {
        var script = new Script
        {
            OnRun = async _ =>
            {
                // Time in which the thread did not run is left out, or a pool with many threads would keep up with the rate.
                for (var burnt = 0.0; burnt < 40;)
                {
                    var began = Stopwatch.GetTimestamp();
                    Thread.SpinWait(100);
                    burnt += Math.Min(Stopwatch.GetElapsedTime(began).TotalMilliseconds, 0.1);
                }
            },
        };
        var load = new RatePlan(100 * Environment.ProcessorCount) { Duration = Seconds(2.5) };
        var result = await Start(Plan(script, load, "Play p99 < 100ms") with { Grace = TimeSpan.Zero }, TimeProvider.System);

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(result.Reasons[0], Does.StartWith("Swarm was overloaded").And.EndsWith("add cores or agents."));
    }
}

using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

/// <summary>Iterations that begin in the warm-up and play until the run stops.</summary>
internal sealed class WarmupSessionTests : EngineFixture
{
    public enum Until
    {
        CutOff,
        StoppingFires,
        UntilStoppingReturns,
    }

    [Test]
    public void They_pass_the_run_and_only_their_later_calls_are_measured([Values] Until until)
    {
        var result = Play(until, new FakeBackend(Clock), "Api/Work p99 < 100ms");

        Assert.That((result.Verdict, result.Iterations.Started, result.Warmup.Iterations.Started), Is.EqualTo((Verdict.Passed, 0L, 3L)));
        Assert.That(Row(result, "Api/Work").Count, Is.GreaterThan(0));
        Assert.That(result.Warmup.Operations.Single(row => row.Name == "Api/Work").Count, Is.GreaterThan(0));
    }

    [Test]
    public void They_fail_the_run_if_the_backend_dies_after_the_warm_up([Values] Until until)
    {
        var result = Play(until, new FakeBackend(Clock) { DiesAt = 3 });

        Assert.That((result.Verdict, result.Warmup.Iterations.Failed), Is.EqualTo((Verdict.Failed, 3L)));
    }

    [Test]
    public void They_fail_the_run_if_the_backend_freezes_during_the_warm_up([Values] Until until)
    {
        var result = Play(until, new FakeBackend(Clock) { Frozen = (1, double.MaxValue) });

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Failed));
    }

    [Test]
    public void They_hold_no_limit_on_the_samples_of_the_warm_up([Values] Until until)
    {
        var result = Play(until, new FakeBackend(Clock), "Play p99 < 1m");

        Assert.That((result.Verdict, result.Thresholds.Single().Status), Is.EqualTo((Verdict.Failed, ThresholdStatus.NoData)));
    }

    [Test]
    public void A_maximum_does_not_hold_through_a_freeze_that_began_in_the_warm_up()
    {
        var backend = new FakeBackend(Clock) { Frozen = (1, 5) };
        var script = new Script
        {
            OnRun = async play =>
            {
                var bot = play.NewBot();
                while (!play.Swarm.Stopping.IsCancellationRequested)
                {
                    await backend.Call(bot);
                }

                await backend.Call(bot);
            },
        };

        var result = Run(Warmed(Plan(script, new LoopingPlan(3) { Duration = Seconds(2) })) with
        {
            Grace = Seconds(5),
            Thresholds = ["Api/Work max < 500ms"],
        });

        Assert.That((result.Verdict, result.Thresholds.Single().Status), Is.EqualTo((Verdict.Failed, ThresholdStatus.Broken)));
    }

    [Test]
    public void They_do_not_make_up_for_measured_iterations_of_which_none_passed()
    {
        var script = new Script { OnRun = play => play.Swarm.Iteration == 0 ? play.Swarm.UntilStopping() : play.Pause(60_000) };

        var result = Run(Warmed(Plan(script, new RatePlan(1) { Duration = Seconds(2) })));

        Assert.That(result.Reasons, Is.EqualTo(new[] { "No iteration of Play passed; the end of the run cancelled 3." }));
    }

    [Test]
    public void One_that_ends_before_the_run_does_is_no_evidence()
    {
        var script = new Script
        {
            OnRun = play => play.Swarm.Iteration == 0 ? Task.WhenAny(play.Pause(3000), play.Swarm.UntilStopping()) : play.Pause(60_000),
        };

        var result = Run(Warmed(Plan(script, new LoopingPlan { Duration = Seconds(2) })));

        Assert.That(result.Reasons, Is.EqualTo(new[] { "No iteration of Play passed; the end of the run cancelled 1." }));
    }

    [Test]
    public void A_run_that_is_stopped_during_its_warm_up_does_not_pass()
    {
        ScenarioType = typeof(Session);
        var script = new Script
        {
            OnRun = play =>
            {
                play.Swarm.StopRun("enough");
                return play.Pause(60_000);
            },
        };

        var result = Run(Warmed(Plan(script, new LoopingPlan { Duration = Seconds(2) })) with { Grace = Seconds(5) });

        Assert.That(result.Reasons, Is.EqualTo(new[] { "No iteration of Play began after the warm-up." }));
    }

    private static RunPlan Warmed(RunPlan plan) => plan with { Warmup = Seconds(2), Grace = Seconds(2) };

    private RunResult Play(Until until, FakeBackend backend, params string[] thresholds)
    {
        ScenarioType = until == Until.CutOff ? typeof(Session) : ScenarioType;
        var script = new Script
        {
            OnRun = async play =>
            {
                var (bot, stop) = (play.NewBot(), until == Until.UntilStoppingReturns ? play.Swarm.UntilStopping() : null);
                while (until == Until.StoppingFires ? !play.Swarm.Stopping.IsCancellationRequested : stop?.IsCompleted != true)
                {
                    await backend.Call(bot);
                    await play.Pause(200);
                }
            },
        };
        return Run(Warmed(Plan(script, new LoopingPlan(3) { Duration = Seconds(2) })) with { Thresholds = thresholds });
    }

    [OpenEnded]
    private abstract class Session : ScenarioBase;
}

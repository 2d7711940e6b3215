using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Instances;

internal sealed class StoppingTests : EngineFixture
{
    private static readonly LoadPlan AnHour = new LoopingPlan(2) { Duration = TimeSpan.FromHours(1) };

    private int _runs;
    private int _tearDowns;

    [TestCase(false)]
    [TestCase(true)]
    public void At_the_end_of_the_grace_all_are_cancelled_counted_and_torn_down(bool ignoresCancellation)
    {
        var script = new Script
        {
            OnRun = play =>
            {
                Interlocked.Increment(ref _runs);
                return ignoresCancellation ? new TaskCompletionSource().Task : play.NewBot().WaitUntil(() => false);
            },
            OnTearDown = async play =>
            {
                await play.Pause(100);
                Interlocked.Increment(ref _tearDowns);
            },
        };
        var result = Run(Plan(script, new LoopingPlan(20) { Duration = Seconds(2) }) with { Grace = Seconds(1) });

        Assert.That((result.Iterations, _runs, _tearDowns), Is.EqualTo((new IterationCounts(20, 0, 0, 20, 0), 20, 20)));
        Assert.That(result.Reasons, Is.EqualTo(new[] { "No iteration of Play passed; the end of the run cancelled 20." }));
        Assert.That(
            result.Warnings.Count(warning => warning.StartsWith("Play.Run ignored cancellation", StringComparison.Ordinal)),
            Is.EqualTo(ignoresCancellation ? 1 : 0));
    }

    [TestCase(1)]
    [TestCase(5)]
    public void A_scenario_that_blocks_its_thread_is_counted_and_named(int iterations)
    {
        var release = new ManualResetEventSlim();
        var script = new Script
        {
            OnRun = async _ =>
            {
                BlockedThreads = 1;
                release.Wait();
            },
        };
        var result = Run(Plan(script, new LoopingPlan { Iterations = iterations }) with { Grace = Seconds(1) });
        release.Set();

        Assert.That((result.Verdict, result.Iterations), Is.EqualTo((Verdict.Failed, new IterationCounts(1, 0, 0, 1, 0))));
        Assert.That(
            result.Reasons,
            Has.One.StartsWith("Play blocked its thread and could not be torn down: 1 left, such as Play#0 in Run."));
    }

    [Test]
    public void The_end_of_the_grace_does_not_hide_a_failure_in_another_branch()
    {
        var script = new Script
        {
            OnRun = play => Task.WhenAll(Task.FromException(new InvalidOperationException("bad")), play.Pause(60_000)),
        };
        var result = Run(Plan(script, new LoopingPlan { Iterations = 1 }) with { Grace = Seconds(1) });

        Assert.That((result.Iterations.Failed, result.Failures.Single().Cause), Is.EqualTo((1L, "InvalidOperationException: bad")));
    }

    [Test]
    public void Iterations_that_are_cut_off_waiting_for_a_push_stay_in_the_percentiles()
    {
        var script = new Script { OnRun = play => play.Swarm.Iteration < 10 ? Task.CompletedTask : play.NewBot().WaitUntil(() => false) };
        var load = new RatePlan(10) { Duration = Seconds(2), MaxInstances = 100 };
        var result = Run(Plan(script, load, "Play p90 < 200ms") with { Grace = Seconds(2) });

        Assert.That((result.Verdict, result.Iterations.Failed), Is.EqualTo((Verdict.Failed, 10L)));
        Assert.That(Row(result, "Play").P90Ms, Is.EqualTo(2800).Within(5).Percent);
    }

    [Test]
    public void The_end_of_the_grace_does_not_cancel_what_TearDown_begins()
    {
        var script = new Script
        {
            OnRun = play => play.Kept.WaitUntil(() => false),
            OnSetUp = async play => (play.Kept, play.Second) = (play.NewBot(), play.NewBot()),
            OnTearDown = async play =>
            {
                var ends = play.Swarm.Time.GetUtcNow() + Seconds(0.1);
                await play.Second.WaitUntil(() => play.Swarm.Time.GetUtcNow() >= ends, Seconds(0.2));
            },
        };
        var result = Run(Plan(script, new LoopingPlan { Iterations = 1 }) with { Grace = Seconds(1) });

        Assert.That((result.Iterations.Cancelled, result.Failures.Count), Is.EqualTo((1L, 0)));
    }

    [Test]
    public void A_run_that_waits_for_iterations_which_wait_for_its_end_is_ended()
    {
        var plan = Plan(new Script { OnRun = play => play.Swarm.UntilStopping() }, new LoopingPlan(2) { Iterations = 10 });

        Assert.That(Run(plan with { Grace = Seconds(1) }).Reasons, Has.One.EndsWith("Give it a --duration."));
    }

    [Test]
    public void A_supporting_scenario_outlasts_an_early_stop()
    {
        var players = new Script
        {
            OnRun = async play =>
            {
                play.Swarm.StopRun("enough");
                await play.Pause(2000);
                ArgumentOutOfRangeException.ThrowIfNotEqual(_tearDowns, 0);
            },
        };
        var servers = new Script { OnRun = play => play.Pause(100), OnTearDown = async _ => _tearDowns++ };
        var result = Run(new RunPlan
        {
            Seed = 1,
            Scenarios = [Scenario(players, AnHour), Scenario(servers, new LoopingPlan(), "Servers") with { IsSupporting = true }],
        });

        Assert.That((result.Verdict, _tearDowns), Is.EqualTo((Verdict.Passed, 1)));
    }

    [Test]
    public void A_TearDown_that_never_ends_fails_the_run()
    {
        var script = new Script { OnTearDown = play => play.Pause(3_600_000) };

        var result = Run(Plan(script, new LoopingPlan { Iterations = 1 }) with { Grace = Seconds(1) });

        Assert.That(result.Reasons, Is.EqualTo(new[] { "Play.TearDown failed: TimeoutException: TearDown did not end in time." }));
    }

    [Test]
    public void An_interruption_keeps_what_was_measured()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                if (play.Swarm.Iteration == 9)
                {
                    Controller.Report(new Notice(NoticeKind.Interrupted, "Stopped by Ctrl-C.", StopsRun: true));
                }

                await play.Pause(500);
            },
        };
        var result = Run(script, new LoopingPlan(1) { Duration = AnHour.Duration });

        Assert.That((result.Verdict, result.Iterations), Is.EqualTo((Verdict.Interrupted, new IterationCounts(10, 10, 0, 0, 0))));
    }

    [Test]
    public void Max_errors_stops_at_that_many()
    {
        var script = new Script { OnRun = _ => throw new InvalidOperationException() };

        var result = Run(Plan(script, new LoopingPlan(1) { Duration = AnHour.Duration }) with { MaxErrors = 7 });

        Assert.That(result.Iterations.Failed, Is.EqualTo(7));
        Assert.That(result.Reasons[0], Is.EqualTo("The run reached --max-errors 7."));
    }

    [Test]
    public void A_breach_can_abort_the_run()
    {
        var result = Run(
            new Script { OnRun = play => play.Pause(play.Swarm.Iteration < 50 ? 100 : 400) },
            AnHour,
            "Play p99 < 200ms per 2s abort");

        Assert.That(result.Reasons[0], Is.EqualTo("The run was stopped early, because \"Play p99 < 200ms per 2s abort\" broke."));
        Assert.That(result.Thresholds.Single().Breaches[0], Has.Property("FromSeconds").EqualTo(2).And.Property("Instances").EqualTo(2));
        Assert.That(result.ElapsedSeconds, Is.LessThan(6));
    }

    [TestCase(false, "Passed")]
    [TestCase(true, "Failed")]
    public void A_scenario_can_end_the_run(bool fail, string verdict)
    {
        var result = Run(
            new Script { OnRun = async play => (fail ? play.Swarm.FailRun : (Action<string>)play.Swarm.StopRun)("enough") },
            AnHour);

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons.Concat(result.Warnings), Has.One.EndsWith(": enough"));
    }
}

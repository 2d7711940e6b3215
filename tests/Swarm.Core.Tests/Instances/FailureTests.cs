using System.Net.Sockets;
using Grpc.Core;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Instances;

internal sealed class FailureTests : EngineFixture
{
    private static readonly LoadPlan Once = new LoopingPlan { Iterations = 1 };

    [TestCase("BeforeRun", 0)]
    [TestCase("SetUp", 1)]
    [TestCase("Run", 1)]
    [TestCase("TearDown", 0)]
    [TestCase("AfterRun", 0)]
    public void A_throw_in_any_step_fails_the_run_and_names_its_line(string step, int failedIterations)
    {
        Func<Script, Task> In(string name) => async _ => ArgumentOutOfRangeException.ThrowIfEqual(name, step);
        var result = Run(
            new Script
            {
                OnBeforeRun = In("BeforeRun"),
                OnSetUp = In("SetUp"),
                OnRun = In("Run"),
                OnTearDown = In("TearDown"),
                OnAfterRun = In("AfterRun"),
            },
            Once);

        var failure = result.Failures.Single();
        Assert.That(
            (result.Verdict, failure.Step.ToString(), result.Iterations.Failed),
            Is.EqualTo((Verdict.Failed, step, (long)failedIterations)));
        Assert.That(failure.Location, Does.Match(@"^Script\.cs:\d+$"));
        Assert.That(result.Reasons[0], Does.Contain("ArgumentOutOfRangeException"));
    }

    [Test]
    public void Failures_group_by_cause_and_stop_nobody_else()
    {
        var result = Run(
            new Script
            {
                OnRun = play => play.Swarm.Iteration % 10 == 0
                    ? throw new InvalidOperationException($"player p{play.Swarm.Iteration} is gone")
                    : play.Pause(50),
            },
            new LoopingPlan(4) { Iterations = 100 });

        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(100, 90, 10, 0, 0)));
        Assert.That(result.Failures.Single().Count, Is.EqualTo(10));
        Assert.That(Row(result, "Play").MinMs, Is.EqualTo(50), "quick errors are timed apart");
    }

    [Test]
    public void A_failed_SetUp_is_torn_down_and_replaced_after_a_back_off()
    {
        var tornDown = 0;
        var result = Run(
            new Script
            {
                OnSetUp = async play => ArgumentOutOfRangeException.ThrowIfLessThan(play.Swarm.Instance, 2),
                OnTearDown = async _ => Interlocked.Increment(ref tornDown),
            },
            new LoopingPlan { Iterations = 5 });

        Assert.That((result.Iterations, tornDown), Is.EqualTo((new IterationCounts(5, 3, 2, 0, 0), 3)));
        Assert.That(result.ElapsedSeconds, Is.GreaterThanOrEqualTo(0.25));
    }

    [Test]
    public void A_broken_stream_fails_the_iteration_at_once_with_that_cause()
    {
        var result = Run(
            new Script
            {
                OnRun = async play =>
                {
                    var bot = play.NewBot();
                    var waiting = bot.WaitUntil(() => false);
                    bot.Context.Observer.OnFailed(bot.Context, new BotFailedException("bot's stream broke", new IOException("reset")));
                    await Task.WhenAll(waiting, play.Pause(60_000));
                },
            },
            new LoopingPlan { Iterations = 2 });

        Assert.That((result.Iterations.Failed, result.Failures.Single().Message), Is.EqualTo((2L, "bot's stream broke: reset")));
        Assert.That(result.ElapsedSeconds, Is.LessThan(1));
    }

    [Test]
    public void An_instance_whose_SetUp_bot_drops_is_replaced()
    {
        var result = Run(
            new Script
            {
                OnSetUp = async play => play.Kept = play.NewBot(),
                OnRun = async play =>
                {
                    if (play.Swarm.Iteration == 1)
                    {
                        play.Kept.Context.Observer.OnDisconnected(play.Kept.Context, "c1", new IOException("reset"));
                    }
                },
            },
            new LoopingPlan { Iterations = 4 });

        Assert.That((result.Iterations.Passed, Row(result, "Play.SetUp").Count), Is.EqualTo((3L, 2L)));
        Assert.That(result.Failures.Single().Message, Is.EqualTo("bot's connection dropped: reset"));
    }

    [TestCase(true, null, "Failed")]
    [TestCase(true, "Play errors < 3%", "Passed")]
    [TestCase(true, "Play errors < 1%", "Failed")]
    [TestCase(true, "Shop/Buy errors < 3", "Passed")]
    [TestCase(false, null, "Failed")]
    [TestCase(false, "Play errors < 3%", "Passed")]
    [TestCase(false, "Play errors < 1%", "Failed")]
    [TestCase(false, "Shop/Buy errors < 3", "Passed")]
    [TestCase(false, "Play p99 < 1s", "Failed")]
    public void A_call_error_fails_the_run_even_when_caught_unless_a_threshold_allows_it(bool caught, string? threshold, string verdict)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                if (play.Swarm.Iteration % 50 == 0 && play.NewBot().FailCall(StatusCode.Internal) is var error && !caught)
                {
                    throw error;
                }
            },
        };
        var result = Run(script, new LoopingPlan { Iterations = 100 }, threshold is null ? [] : [threshold]);

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Failures.Select(failure => (failure.Step, failure.Count, failure.Cause)),
            Is.EqualTo(new[] { (caught ? FailureStep.Call : FailureStep.Run, 2L, "Shop/Buy: Internal: no") }));
    }

    [Test]
    public void A_threshold_on_a_call_does_not_allow_a_failed_assert()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                play.NewBot().FailCall(StatusCode.Internal);
                ArgumentOutOfRangeException.ThrowIfZero(play.Swarm.Iteration);
            },
        };
        var result = Run(script, new LoopingPlan { Iterations = 2 }, "Shop/Buy errors <= 100%");

        Assert.That(
            result.Failures.Select(failure => (failure.Step, failure.Allowed)),
            Is.EqualTo(new[] { (FailureStep.Call, true), (FailureStep.Run, false) }));
        Assert.That(result.Verdict, Is.EqualTo(Verdict.Failed));
    }

    [TestCase(0.01, "Passed")]
    [TestCase(100, "Failed")]
    public void A_share_of_errors_allows_a_short_outage_but_not_a_backend_that_stays_down(double downSeconds, string verdict)
    {
        var (down, up) = (Clock.GetUtcNow() + Seconds(20), Clock.GetUtcNow() + Seconds(20.2 + downSeconds));
        bool IsDown() => Clock.GetUtcNow() >= down && Clock.GetUtcNow() < up;
        var script = new Script
        {
            OnSetUp = async play => play.Kept = IsDown() ? throw new IOException("refused") : play.NewBot(),
            OnRun = async play =>
            {
                await play.Pause(50);
                if (IsDown())
                {
                    play.Kept.Context.Observer.OnDisconnected(play.Kept.Context, "c1", new IOException("reset"));
                }
            },
        };
        var result = Run(script, new LoopingPlan { Duration = Seconds(30) }, "Play errors < 5%");

        Assert.That((result.Thresholds.Single().Status, result.Verdict.ToString()), Is.EqualTo((ThresholdStatus.Held, verdict)));
    }

    [Test]
    public void A_threshold_does_not_allow_failures_of_the_warm_up_that_it_has_no_room_for()
    {
        var script = new Script { OnRun = async play => ArgumentOutOfRangeException.ThrowIfLessThan(play.Swarm.Iteration, 5) };
        var result = Run(Plan(script, new RatePlan(10) { Duration = Seconds(1) }, "Play errors <= 0") with { Warmup = Seconds(1) });

        Assert.That((result.Thresholds.Single().Status, result.Verdict), Is.EqualTo((ThresholdStatus.Held, Verdict.Failed)));
    }

    [Test]
    public void An_expected_error_is_no_error()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                var bot = play.NewBot();
                using (bot.ExpectErrors(StatusCode.NotFound))
                {
                    bot.FailCall(StatusCode.NotFound);
                }
            },
        };
        var result = Run(script, Once);

        Assert.That(
            (result.Verdict, Row(result, "Shop/Buy").Errors, Row(result, "Shop/Buy").Expected),
            Is.EqualTo((Verdict.Passed, 0L, 1L)));
    }

    [TestCase(SocketError.AddressNotAvailable, "Swarm ran out of local ports")]
    [TestCase(SocketError.TooManyOpenSockets, "Swarm ran out of file descriptors")]
    public void Running_out_of_ports_or_descriptors_is_not_blamed_on_the_backend(SocketError error, string reason)
    {
        var result = Run(
            new Script { OnRun = play => throw play.NewBot().FailCall(StatusCode.Unavailable, new SocketException((int)error)) },
            Once);

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(result.Reasons[0], Does.StartWith(reason));
    }
}

using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

internal sealed class RateFigureTests : EngineFixture
{
    private static readonly LoadPlan Steady = new RatePlan(20) { Duration = TimeSpan.FromSeconds(10) };

    [TestCase(5, 5)]
    [TestCase(1, 9)]
    public void The_drain_of_long_iterations_is_no_part_of_their_rate(int shortest, int longest)
    {
        var result = Run(new Script { OnRun = play => play.Swarm.Think(Seconds(shortest), Seconds(longest)) }, Steady, "Play rate > 18/s");

        Assert.That((result.Verdict, Row(result, "Play").PerSecond), Is.EqualTo((Verdict.Passed, 20.0)).Within(0.2));
        Assert.That(result.QueueGrowth, Is.LessThan(0.01));
    }

    [TestCase(5000, 5000, "Held")]
    [TestCase(5000, 100, "Broken")]
    public void Windows_in_which_no_iteration_could_have_ended_are_left_out(int firstMs, int laterMs, string status) => Assert.That(
        Run(new Script { OnRun = play => play.Pause(play.Swarm.Iteration < 60 ? firstMs : laterMs) }, Steady, "Play rate > 15/s per 1s")
            .Thresholds.Single().Status.ToString(),
        Is.EqualTo(status));

    [Test]
    public void A_backend_that_falls_behind_has_the_rate_at_which_it_served()
    {
        // It serves one request in 100 ms, and is asked twice as often.
        var result = Run(new Script { OnRun = play => play.Pause(100 + (50 * play.Swarm.Iteration)) }, Steady, "Play rate > 18/s");

        Assert.That(
            (result.Verdict, Row(result, "Play").PerSecond, result.QueueGrowth), Is.EqualTo((Verdict.Failed, 10.0, 1.0)).Within(0.2));
    }

    [Test]
    public void The_calls_of_a_few_long_sessions_have_no_higher_rate_than_the_backend_ever_saw()
    {
        var backend = new FakeBackend(Clock) { Latency = Seconds(1) };
        var script = new Script
        {
            OnRun = async play =>
            {
                var bot = play.NewBot();
                for (var call = 0; call < 10; call++)
                {
                    await backend.Call(bot);
                }
            },
        };

        Assert.That(Row(Run(script, new RatePlan(10) { Duration = Seconds(1) }), "Api/Work").PerSecond, Is.EqualTo(10).Within(1.1));
    }
}

using System.Collections.Concurrent;
using Swarm.Core.Tests.Support;
using Swarm.Core.Tests.Verdicts;
using Swarm.Results;

namespace Swarm.Core.Tests.Realtime;

internal sealed class TickTests : EngineFixture
{
    [Test]
    public void Bots_tick_at_their_rate_on_their_scheduler_spread_over_the_period()
    {
        Step = TimeSpan.FromMilliseconds(10);
        var ticks = new ConcurrentQueue<(long Number, int Ms, bool IsOnScheduler)>();

        var result = Play(40, 1, bot => bot.Runtime.Tick(
            perSecond: 10, tick => ticks.Enqueue((tick, Clock.GetUtcNow().Millisecond, bot.Runtime.Host.Scheduler.IsOnExclusive))));

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed));
        Assert.That(Row(result, "tick").Count, Is.InRange(390, 400).And.EqualTo(ticks.Count));
        Assert.That(Row(result, "tick"), Has.Property("Late").Zero.And.Property("Skipped").Zero);
        Assert.That(ticks.Select(tick => tick.IsOnScheduler), Is.All.True);
        Assert.That(ticks.Where(tick => tick.Number == 0).CountBy(tick => tick.Ms).Select(moment => moment.Value), Is.All.LessThan(12));
    }

    [Test]
    public void A_short_hiccup_is_made_up_for_with_late_ticks()
    {
        var result = Play(1, 4, bot => bot.Runtime.Tick(20, tick => Clock.Advance(Seconds(tick == 10 ? 0.2 : 0))), "tick late < 1%");

        Assert.That(Row(result, "tick").Count, Is.InRange(79, 80));
        Assert.That(Row(result, "tick"), Has.Property("Late").GreaterThanOrEqualTo(3).And.Property("Skipped").Zero);
        Assert.That(result.Reasons.Single(), Does.Contain("\"tick late < 1%\" broke"));
    }

    [TestCase(false, "tick")]
    [TestCase(true, "every")]
    public void Ticks_that_Swarm_was_too_late_for_make_the_run_invalid(bool isEvery, string row)
    {
        var runs = 0;
        Task Job()
        {
            Clock.Advance(Seconds(++runs == 10 ? 0.75 : 0));
            return Task.CompletedTask;
        }

        var result = Play(1, 4, bot => isEvery ? bot.Runtime.Every(Seconds(0.05), Job) : bot.Runtime.Tick(20, _ => Job()));

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(Row(result, row).Skipped, Is.InRange(9, 10));
        Assert.That(result.Reasons.Single(), Does.Contain($"ticks of \"{row}\""));
    }

    [TestCase(0.2, Verdict.Passed)]
    [TestCase(20, Verdict.Failed, Description = "The one call is never answered, which fails any run.")]
    public void Ticks_that_pass_while_the_job_awaits_the_backend_are_counted_and_not_blamed_on_Swarm(double latency, Verdict verdict)
    {
        var backend = new FakeBackend(Clock) { Latency = Seconds(latency) };

        var result = Play(1, 4, bot => bot.Runtime.Tick(20, _ => backend.Call(bot)));

        var row = Row(result, "tick");
        Assert.That(result.Verdict, Is.EqualTo(verdict));
        Assert.That(row.Count + row.Skipped, Is.InRange(78, 81));
        Assert.That(row.SkippedAwaiting, Is.EqualTo(row.Skipped).And.GreaterThan(50));
    }

    [Test]
    public void A_tick_that_throws_fails_the_iteration()
    {
        var result = Play(1, 1, bot => bot.Runtime.Tick(20, tick => ArgumentOutOfRangeException.ThrowIfEqual(tick, 3)));

        Assert.That(result.Failures.Single().Message, Does.Contain("A periodic job of bot threw"));
    }

    private RunResult Play(int bots, double seconds, Func<PlainBot, IDisposable> start, params string[] thresholds) => Run(
        new Script
        {
            OnRun = async script =>
            {
                start(script.NewBot());
                await script.Pause(seconds * 1000);
            },
        },
        new LoopingPlan(bots) { Iterations = bots },
        thresholds);
}

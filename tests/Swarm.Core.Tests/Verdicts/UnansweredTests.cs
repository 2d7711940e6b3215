using Grpc.Core;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

internal sealed class UnansweredTests : EngineFixture
{
    private const double Never = double.MaxValue;

    [TestCase(0, false, Verdict.Failed)]
    [TestCase(0, true, Verdict.Failed)]
    [TestCase(0.2, false, Verdict.Failed)]
    [TestCase(0.2, true, Verdict.Failed)]
    [TestCase(Never, false, Verdict.Passed)]
    [TestCase(Never, true, Verdict.Passed)]
    public void A_call_that_the_scenario_gave_up_on_fails_the_run(double hangsAt, bool keepsItsBot, Verdict verdict)
    {
        var backend = new FakeBackend(Clock) { Frozen = (hangsAt, Never) };

        var result = Play(play => Task.WhenAny(backend.Call(keepsItsBot ? play.Kept : play.NewBot()), play.Pause(500)));

        Assert.That(result.Verdict, Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.Exactly(verdict == Verdict.Failed ? 1 : 0).StartsWith("Play stopped waiting for \"Api/Work\""));
    }

    [Test]
    public void So_does_one_whose_WaitAsync_it_caught()
    {
        var backend = new FakeBackend(Clock) { Frozen = (0, Never) };

        var result = Play(play => Task.WhenAny(backend.Call(play.NewBot()).WaitAsync(Seconds(0.5), Clock)));

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Failed));
    }

    [TestCase("Api/Work errors < 30%", Verdict.Passed)]
    [TestCase("Play errors < 30%", Verdict.Passed)]
    [TestCase("Api/Work errors < 10%", Verdict.Failed)]
    public void A_limit_on_errors_allows_a_share(string threshold, Verdict verdict)
    {
        var backend = new FakeBackend(Clock) { DropsEvery = 5 };

        Assert.That(Play(play => Task.WhenAny(backend.Call(play.NewBot()), play.Pause(500)), threshold).Verdict, Is.EqualTo(verdict));
    }

    [Test]
    public void A_long_poll_can_be_declared()
    {
        var backend = new FakeBackend(Clock) { Frozen = (0, Never) };

        var result = Play(play =>
        {
            var bot = play.NewBot();
            bot.ExpectErrors(StatusCode.Cancelled);
            return Task.WhenAny(backend.Call(bot), play.Pause(500));
        });

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed));
    }

    [Test]
    public void A_call_that_was_merely_under_way_when_its_bot_ended_is_no_error()
    {
        var backend = new FakeBackend(Clock) { Latency = Seconds(0.4) };

        var result = Play(async play =>
        {
            var bot = play.NewBot();
            await backend.Call(bot);
            await Task.WhenAny(backend.Call(bot), play.Pause(200));
        });

        Assert.That((result.Verdict, Row(result, "Api/Work").Cancelled), Is.EqualTo((Verdict.Passed, 10L)));
    }

    [TestCase(0, Verdict.Invalid)]
    [TestCase(500, Verdict.Failed)]
    public void A_wait_that_is_never_awaited_and_never_succeeds_is_no_pass(int pauseMs, Verdict verdict)
    {
        var backend = new FakeBackend(Clock);

        var result = Play(async play =>
        {
            var bot = play.NewBot();
            await backend.Call(bot);
            _ = bot.WaitUntil(() => false);
            await (pauseMs > 0 ? play.Pause(pauseMs) : Task.CompletedTask);
        });

        Assert.That(result.Verdict, Is.EqualTo(verdict));
        Assert.That(result.Reasons, Has.One.StartsWith("Play stopped waiting for \"Until(false)\""));
    }

    [Test]
    public void The_loser_of_a_race_between_two_waits_is_no_error()
    {
        var backend = new FakeBackend(Clock) { Latency = Seconds(0.5) };

        var result = Play(async play =>
        {
            var bot = play.NewBot();
            var pushes = new StreamSubscription<string>(bot.Runtime);
            var race = Task.WhenAny(
                pushes.ListenOnceUntil(push => push == "won").ThrowIfTimeout(),
                pushes.ListenOnceUntil(push => push == "lost").ThrowIfTimeout());
            await backend.Call(bot);
            pushes.Publish("won");
            await race;
            await play.Pause(2000);
        });

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed));
    }

    private RunResult Play(Func<Script, Task> run, params string[] thresholds) => Run(
        new Script { OnSetUp = play => Task.FromResult(play.Kept = play.NewBot()), OnRun = run },
        new LoopingPlan { Iterations = 10 },
        thresholds);
}

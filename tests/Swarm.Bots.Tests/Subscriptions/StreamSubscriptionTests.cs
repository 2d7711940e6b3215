using System.Reactive.Linq;
using Swarm.Abstractions;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Subscriptions;

internal sealed class StreamSubscriptionTests : BotFixture
{
    [Test]
    public Task A_push_reaches_handlers_before_it_wakes_a_waiter_and_the_waiter_runs_before_the_next_push() => Play(async bot =>
    {
        var waiting = bot.Feed.Subscription.ListenOnceUntil(push => push == "one").ThrowIfTimeout();
        bot.Feed.Stream.Push("one");
        bot.Feed.Stream.Push("two");

        Assert.That(await waiting, Is.EqualTo("one"));
        Assert.That(bot.Feed.Seen, Is.EqualTo(new[] { "one" }));
    });

    [Test]
    public Task A_wait_is_armed_when_it_is_created_and_timed_to_the_arrival() => Play(async bot =>
    {
        var waiting = bot.Feed.Subscription.ListenOnceUntil(push => push == "one");
        Time.Advance(TimeSpan.FromSeconds(1));
        var echoed = bot.Feed.Echo("one");
        Time.Advance(TimeSpan.FromSeconds(3));
        await echoed;

        Assert.That((await waiting).Event.Number, Is.EqualTo(1));
        var sample = Heard.Only("String(push => push == \"one\")");
        Assert.That(Time.GetElapsedTime(sample.Start, sample.End), Is.EqualTo(TimeSpan.FromSeconds(1)));
    });

    [TestCase(null, null, "No push came.")]
    [TestCase(null, "kick", "1 push came and did not match: kick")]
    [TestCase("invite", "kick", "A push that matches came before the wait began; create the wait before the call that causes it: invite")]
    public Task A_timeout_says_who_waited_for_what_how_long_and_what_came(
        string? before, string? after, string expected) => Play(async bot =>
    {
        await (before is null ? Task.CompletedTask : bot.Feed.Echo(before));
        var waiting = bot.Feed.Subscription.ListenOnceUntil(push => push == "invite").ThrowIfTimeout();
        await (after is null ? Task.CompletedTask : bot.Feed.Echo(after));
        Time.Advance(TimeSpan.FromSeconds(10));

        var error = await Assert.ThrowsAsync<WaitTimeoutException>(() => waiting);
        Assert.That(error.Message, Is.EqualTo($"guest waited 10 s for String(push => push == \"invite\"). {expected}"));
    });

    [Test]
    public Task A_push_that_arrived_in_time_wins_though_the_scheduler_was_busy_past_the_timeout() => Play(async bot =>
    {
        var waiting = bot.Feed.Subscription.ListenOnceUntil(_ => true, TimeSpan.FromSeconds(1));
        bot.Feed.Stream.Push("one");
        Time.Advance(TimeSpan.FromSeconds(2));

        Assert.That((await waiting).TimedOut, Is.False);
    });

    [Test]
    public Task WaitUntil_checks_at_once_and_after_each_push() => Play(async bot =>
    {
        Assert.That(bot.WaitUntil(() => bot.Feed.Seen.Count == 0).IsCompletedSuccessfully, Is.True);
        var two = bot.WaitUntil(() => bot.Feed.Seen.Count == 2);
        var nine = bot.WaitUntil(() => bot.Feed.Seen.Count == 9, TimeSpan.FromSeconds(2));
        Array.ForEach(["a", "b", "c"], bot.Feed.Stream.Push);

        await two;
        Assert.That(bot.Feed.Seen, Has.Count.EqualTo(2));
        Time.Advance(TimeSpan.FromSeconds(2));
        var error = await Assert.ThrowsAsync<WaitTimeoutException>(() => nine);
        Assert.That(
            error.Message,
            Is.EqualTo("guest waited 2 s for Until(bot.Feed.Seen.Count == 9). It was still false after 3 pushes, the last being c"));
    });

    [Test]
    public Task Start_completes_when_the_server_accepts_and_handlers_survive_a_restart() => Play(async bot =>
    {
        var second = new FakeStream(bot.Runtime.Context);
        var started = bot.Feed.Subscription.Start(second.Call);
        await second.Reply();
        Assert.That((started.IsCompleted, bot.Feed.Stream.IsDisposed), Is.EqualTo((false, true)));

        second.Accept();
        await started;
        bot.Feed.Stream.Push("stale");
        second.Push("fresh");
        await second.Reply();
        Assert.That(bot.Feed.Seen, Is.EqualTo(new[] { "fresh" }));
    });

    [Test]
    public Task Start_need_not_wait_for_headers_and_its_timeout_says_so() => Play(async bot =>
    {
        var waiting = bot.Feed.Subscription.Start(new FakeStream(bot.Runtime.Context).Call);
        Time.Advance(TimeSpan.FromSeconds(10));
        Assert.That((await Assert.ThrowsAsync<WaitTimeoutException>(() => waiting)).Message, Does.Contain("waitForHeaders: false"));

        var silent = new FakeStream(bot.Runtime.Context);
        await bot.Feed.Subscription.Start(silent.Call, waitForHeaders: false);
        silent.Push("late");
        await silent.Reply();
        Assert.That(bot.Feed.Seen, Is.EqualTo(new[] { "late" }));
    });

    [Test]
    public Task A_handler_that_throws_is_reported_and_costs_the_others_nothing() => Play(async bot =>
    {
        List<string> later = [];
        bot.Feed.Subscription.Listen(_ => throw new InvalidOperationException("bad state"));
        bot.Feed.Subscription.Listen(later.Add);
        await bot.Feed.Echo("one");

        Assert.That(later, Is.EqualTo(new[] { "one" }));
        Assert.That(Heard.Failures.Single().Message, Is.EqualTo("guest's handler of String threw: bad state"));
    });

    [TestCase(false, new[] { "guest's stream test.Feed/Subscribe broke: Internal: boom" })]
    [TestCase(true, new string[0])]
    public Task A_broken_stream_is_reported_unless_that_was_expected(bool expected, string[] reported) => Play(async bot =>
    {
        bot.Feed.Stream.EndWasExpected = expected;
        bot.Feed.Stream.Break();
        await bot.Feed.Stream.Reply();

        Assert.That(Heard.Failures.Select(failure => failure.Message), Is.EqualTo(reported));
        Assert.That(bot.Feed.Subscription.IsActive, Is.False);
    });

    [Test]
    public Task It_is_an_observable_that_counts_and_ends_with_its_bot() => Play(async bot =>
    {
        List<string> heard = [];
        bot.Feed.Subscription.Where(push => push.Bytes > 1).Subscribe(push => heard.Add(push.Message), () => heard.Add("completed"));
        var waiting = bot.Feed.Subscription.ListenOnceUntil(_ => false);
        await bot.Feed.Echo("a");
        await bot.Feed.Echo("bcd");
        await bot.DisposeAsync();

        Assert.That(heard, Is.EqualTo(new[] { "bcd", "completed" }));
        Assert.That((bot.Feed.Subscription.MessageCount, bot.Feed.Subscription.ByteCount), Is.EqualTo((2L, 4L)));
        Assert.That((bot.Feed.Stream.IsDisposed, waiting.IsCanceled), Is.EqualTo((true, true)));
        Assert.That(Heard.Only("String(_ => false)").Outcome, Is.EqualTo(Outcome.CutOff));
    });

    [Test]
    public async Task A_lone_bot_hands_a_broken_stream_to_its_waits_and_to_whoever_disposes_it()
    {
        var bot = Services.SpawnBot<FeedBot>("lone");
        await bot.Feed.Subscribe();
        var waiting = bot.Feed.Subscription.ListenOnceUntil(_ => true);
        bot.Feed.Stream.Break();

        var error = await Assert.ThrowsAsync<BotFailedException>(() => waiting);
        Assert.That(await Assert.ThrowsAsync<BotFailedException>(() => bot.DisposeAsync().AsTask()), Is.SameAs(error));
    }
}

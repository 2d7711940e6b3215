using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Scheduling;

internal sealed class SchedulingTests : BotFixture
{
    [Test]
    public async Task A_thousand_instances_lose_no_update_to_plain_lists()
    {
        var counts = new int[1000];
        await Task.WhenAll(Enumerable.Range(0, counts.Length).Select(instance => Play(async bot =>
        {
            await Task.WhenAll(Enumerable.Range(0, 4).Select(async _ =>
            {
                for (var i = 0; i < 10; i++)
                {
                    var fromAnotherThread = Task.Run(() => bot.Feed.Stream.Push("push"));
                    bot.Feed.Seen.Add("branch");
                    await fromAnotherThread;
                }
            }));
            await bot.Feed.Stream.Reply();
            counts[instance] = bot.Feed.Seen.Count;
        })));

        Assert.That(counts, Is.All.EqualTo(80));
    }

    [Test]
    public Task Exclusion_lasts_from_one_await_to_the_next() => Play(async bot =>
    {
        var before = bot.Feed.Seen.Count;
        Assert.That(bot.Feed.Seen, Has.Count.EqualTo(before));   // always holds: nothing ran in between

        await bot.Feed.Echo("push");
        Assert.That(bot.Feed.Seen, Has.Count.EqualTo(before + 1));   // a handler ran during the await
    });

    [Test]
    public Task A_polling_loop_does_not_starve_pushes([Values] SchedulerLayout layout) => Play(
        async bot =>
        {
            bot.Feed.Stream.Push("push");
            var polls = 0;
            while (await bot.Feed.Count() == 0 && polls < 10_000)
            {
                polls++;
            }

            Assert.That(polls, Is.LessThanOrEqualTo(256));
        },
        layout);

    [Test]
    public Task Short_runs_of_calls_between_real_waits_never_yield() => Play(async bot =>
    {
        for (var round = 0; round < 50; round++)
        {
            Assert.That(Enumerable.Range(0, 100).Select(_ => bot.Feed.Count().IsCompleted).ToList(), Is.All.True);
            await Task.Yield();
        }
    });

    [Test]
    public Task A_reply_resumes_its_caller_after_earlier_pushes_and_before_later_ones() => Play(async bot =>
    {
        for (var round = 0; round < 2000; round++)
        {
            var reply = bot.Feed.Echo("before");
            bot.Feed.Stream.Push("after");
            await reply;
            Assert.That(bot.Feed.Seen[^1], Is.EqualTo("before"));
        }
    });

    [Test]
    public async Task A_call_from_anywhere_runs_on_the_exclusive_scheduler()
    {
        await using var bot = Services.SpawnBot<FeedBot>();
        var exclusive = bot.Runtime.Host.Scheduler.Exclusive;

        Assert.That(await bot.Feed.Run(() => Task.FromResult(TaskScheduler.Current)), Is.SameAs(exclusive));
        Assert.That(await bot.Runtime.Do(() => TaskScheduler.Current), Is.SameAs(exclusive));
    }

    [Test]
    public Task The_read_write_layout_keeps_scenario_code_off_the_bots_half() => Play(
        async bot =>
        {
            var ofModule = await bot.Feed.Run(() => Task.FromResult(TaskScheduler.Current));

            Assert.That(ofModule, Is.SameAs(bot.Runtime.Host.Scheduler.Exclusive));
            Assert.That(TaskScheduler.Current, Is.SameAs(bot.Runtime.Host.Scheduler.Scenario).And.Not.SameAs(ofModule));
        },
        SchedulerLayout.ReadWrite);

    [Test]
    public Task A_periodic_job_runs_on_the_scheduler_reports_failures_and_ends_with_the_bot() => Play(async bot =>
    {
        List<bool> runs = [];
        var ran = new TaskCompletionSource();
        bot.Runtime.Every(TimeSpan.FromSeconds(5), () =>
        {
            runs.Add(bot.Runtime.Host.Scheduler.IsOnExclusive);
            ran.SetResult();
            return runs.Count == 1 ? throw new InvalidOperationException("no token") : Task.CompletedTask;
        });

        for (var tick = 0; tick < 2; tick++, ran = new())
        {
            Time.Advance(TimeSpan.FromSeconds(5));
            await ran.Task;
            await Task.Yield();
        }

        await bot.DisposeAsync();
        Time.Advance(TimeSpan.FromSeconds(5));
        await bot.Feed.Stream.Reply();

        Assert.That(runs, Is.EqualTo(new[] { true, true }));
        Assert.That(Heard.Failures.Single().Message, Is.EqualTo("A periodic job of guest threw: no token"));
    });

    [Test]
    public async Task A_call_that_does_not_wait_allocates_nothing()
    {
        var host = new BotHost(BotEnvironment.Of(Services), "test", new Deaf());
        var allocated = await host.Scheduler.Run(() =>
        {
            var feed = host.Spawn<FeedBot>().Feed;
            _ = feed.Count();
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var i = 0; i < 100; i++)
            {
                _ = feed.Count();
            }

            return Task.FromResult(GC.GetAllocatedBytesForCurrentThread() - before);
        });

        Assert.That(allocated, Is.Zero);
    }

    private sealed class Deaf : BotObserver;
}

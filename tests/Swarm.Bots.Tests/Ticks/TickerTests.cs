using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Ticks;

internal sealed class TickerTests : BotFixture
{
    [Test]
    public Task Ticks_within_one_turn_of_the_scheduler_allocate_nothing() => Play(async bot =>
    {
        var allocated = new long[200];
        var done = new TaskCompletionSource();
        bot.Runtime.Tick(1000, tick =>
        {
            allocated[tick] = GC.GetAllocatedBytesForCurrentThread();
            _ = tick == 150 && done.TrySetResult();
        });

        Time.Advance(TimeSpan.FromMilliseconds(160));
        await done.Task;

        // A turn is 64 items, so at most one ends among these.
        Assert.That(Enumerable.Range(80, 60).Count(tick => allocated[tick + 1] != allocated[tick]), Is.LessThanOrEqualTo(1));
    });

    [Test]
    public Task Periods_that_pass_at_once_fold_into_one_run_and_the_next_is_on_time() => Play(async bot =>
    {
        var runs = 0;
        bot.Runtime.Every(TimeSpan.FromSeconds(0.7), () => Task.FromResult(runs++));

        foreach (var (milliseconds, expected) in new[] { (699, 0), (1, 1), (7000, 2), (699, 2), (1, 3) })
        {
            Time.Advance(TimeSpan.FromMilliseconds(milliseconds));
            await bot.Feed.Stream.Reply();
            Assert.That(runs, Is.EqualTo(expected));
        }
    });

    [Test]
    public Task A_rate_that_no_bot_can_keep_is_refused([Values(0, -1, 1001, double.NaN)] double perSecond) => Play(bot =>
    {
        Assert.That(
            () => bot.Runtime.Tick(perSecond, _ => { }), Throws.TypeOf<ArgumentOutOfRangeException>().With.Message.Contains("1,000"));
        return Task.CompletedTask;
    });

    [Test]
    public Task A_missing_job_is_refused_at_once() => Play(bot =>
    {
        Assert.That(() => bot.Runtime.Tick(30, (Func<long, Task>)null), Throws.ArgumentNullException);
        return Task.CompletedTask;
    });

    [Test]
    public Task The_clock_lets_go_of_a_job_that_has_stopped_long_before_its_next_tick() => Play(bot =>
    {
        var state = StartAndStop(bot.Runtime);

        GC.Collect();

        Assert.That(state.IsAlive, Is.False);
        return Task.CompletedTask;
    });

    [Test]
    public async Task A_bot_ticks_on_the_real_clock_beside_a_job_that_is_never_due()
    {
        await using var services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        await using var bot = services.SpawnBot<FeedBot>();
        var third = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);

        bot.Runtime.Every(TimeSpan.MaxValue, () => throw new InvalidOperationException("It is never due."));
        bot.Runtime.Tick(200, tick => _ = tick >= 2 && third.TrySetResult());

        await Assert.ThatAsync(() => third.Task.WaitAsync(TimeSpan.FromMinutes(1)), Throws.Nothing);
    }

    [Test]
    public async Task A_job_that_stops_before_the_idle_clock_has_woken_for_it_keeps_no_later_one_from_ticking()
    {
        await using var services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        await using var bot = services.SpawnBot<FeedBot>();
        var period = TimeSpan.FromMilliseconds(1);

        for (var round = 0; round < 20; round++)
        {
            // The clock's thread is real, and each pause is its chance to go idle or to end.
            await Task.Delay(5);
            bot.Runtime.Every(period, () => Task.CompletedTask).Dispose();
            await Task.Delay(5);

            var ran = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
            using var job = bot.Runtime.Every(period, () => Task.FromResult(ran.TrySetResult()));
            await Assert.ThatAsync(() => ran.Task.WaitAsync(TimeSpan.FromSeconds(30)), Throws.Nothing);
        }
    }

    [Test]
    public async Task A_job_that_blocks_its_thread_holds_up_no_other_bots_ticks()
    {
        const int Bots = 4;
        await using var services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        using var arrived = new CountdownEvent(Bots);
        var bots = Enumerable.Range(0, Bots).Select(_ => services.SpawnBot<FeedBot>()).ToArray();

        // They come due together, and each waits on its thread until all have begun.
        var met = await Task.WhenAll(bots.Select(async bot =>
        {
            var hasMet = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            using var job = bot.Runtime.Every(TimeSpan.FromMilliseconds(20), () => Task.FromResult(
                hasMet.Task.IsCompleted || hasMet.TrySetResult(arrived.Signal() | arrived.Wait(TimeSpan.FromMinutes(1)))));
            return await hasMet.Task;
        }));

        Assert.That(met, Is.All.True);
    }

    [TestCase(0, 15, 200)]
    [TestCase(400, 8, 200)]
    [TestCase(900, 0, 100)]
    public Task Ticks_that_were_due_before_the_run_started_are_not_counted_against_it(int startMs, int skipped, int lateMs)
    {
        var heard = new TickLog(Time.GetTimestamp() + (startMs * Time.TimestampFrequency / 1000));
        var host = new BotHost(BotEnvironment.Of(Services), "test", heard);
        return host.Scheduler.Run(async () =>
        {
            var ran = new TaskCompletionSource();
            host.Spawn<FeedBot>().Runtime.Every(TimeSpan.FromMilliseconds(50), () => Task.FromResult(ran.TrySetResult()));

            // Nothing of the bot runs during this second.
            Time.Advance(TimeSpan.FromMilliseconds(1000));
            await ran.Task;

            Assert.That(heard.Skipped, Is.EqualTo(skipped));
            Assert.That(Time.GetElapsedTime(0, heard.Longest).TotalMilliseconds, Is.EqualTo(lateMs));
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference StartAndStop(BotRuntime runtime)
    {
        var state = new object();
        runtime.Every(TimeSpan.FromHours(1), () => Task.FromResult(state)).Dispose();
        return new WeakReference(state);
    }

    private sealed class TickLog(long runStartedAt) : BotObserver
    {
        public override long RunStartedAt => runStartedAt;

        public long Skipped { get; private set; }

        public long Longest { get; private set; }

        public override void OnTimed(Operation operation, long start, long end) => Longest = Math.Max(Longest, end - start);

        public override void OnTicksMissed(Operation ticks, TickCounts counts) => Skipped += counts.Skipped;
    }
}

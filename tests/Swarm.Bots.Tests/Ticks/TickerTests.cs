using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;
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

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference StartAndStop(BotRuntime runtime)
    {
        var state = new object();
        runtime.Every(TimeSpan.FromHours(1), () => Task.FromResult(state)).Dispose();
        return new WeakReference(state);
    }
}

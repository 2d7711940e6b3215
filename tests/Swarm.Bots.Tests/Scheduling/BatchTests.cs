using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Scheduling;

/// <summary>A thread of the pool that has news for an idle instance runs it, with no task.</summary>
internal sealed class BatchTests : BotFixture
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    [Test]
    public void The_runtime_lets_a_turn_do_without_a_task() => Assert.That(CurrentTask.CanBeSet);

    [Test]
    public Task A_batch_is_delivered_on_its_thread_when_it_ends() => OnPool(() =>
    {
        var (host, delivered) = (NewHost(), new List<(int Thread, bool IsOnScheduler)>());
        using (host.Inbox.BeginBatch())
        {
            host.Inbox.Post(() => delivered.Add((Environment.CurrentManagedThreadId, host.Scheduler.IsOnExclusive)));
            Assert.That(delivered, Is.Empty);
        }

        Assert.That(delivered, Is.EqualTo([(Environment.CurrentManagedThreadId, true)]));
        Assert.That((Task.CurrentId, TaskScheduler.Current), Is.EqualTo(((int?)null, TaskScheduler.Default)));
    });

    [Test]
    public Task What_an_item_sets_on_the_thread_does_not_reach_the_next_instance() => OnPool(() =>
    {
        var local = new AsyncLocal<string>();
        Deliver(NewHost(), () =>
        {
            local.Value = "first";
            SynchronizationContext.SetSynchronizationContext(new());
        });

        Assert.That((local.Value, SynchronizationContext.Current), Is.EqualTo(((string)null, (SynchronizationContext)null)));
    });

    [Test]
    public async Task Work_that_an_item_starts_stays_on_its_scheduler([Values] SchedulerLayout layout)
    {
        var host = NewHost(layout);
        var started = new TaskCompletionSource<Task<bool>[]>();
        async Task<bool> After(Task awaited)
        {
            await awaited;
            await Task.Yield();
            return host.Scheduler.IsOnExclusive;
        }

        await OnPool(() => Deliver(host, () => started.SetResult(
        [
            After(Task.Run(() => { })),
            Task.Factory.StartNew(() => host.Scheduler.IsOnExclusive),
            Task.Run(() => { }).ContinueWith(_ => host.Scheduler.IsOnExclusive),
            Task.Run(() => !host.Scheduler.IsOnExclusive),
        ])));

        Assert.That(await Task.WhenAll(await started.Task.WaitAsync(Patience)).WaitAsync(Patience), Is.All.True);
    }

    [Test]
    public Task One_instance_never_runs_another_inside_its_own_turn() => NewHost().Scheduler.Run(() =>
    {
        var ranOn = new TaskCompletionSource<int>();
        Deliver(NewHost(), () => ranOn.SetResult(Environment.CurrentManagedThreadId));

        Assert.That(ranOn.Task.Wait(Patience) ? ranOn.Task.Result : 0, Is.Not.Zero.And.Not.EqualTo(Environment.CurrentManagedThreadId));
        return Task.CompletedTask;
    });

    [Test]
    public async Task Batches_posts_and_tasks_of_many_threads_run_one_at_a_time_and_in_each_threads_order()
    {
        const int Rounds = 5000;
        var (host, last, count) = (NewHost(), new int[6], 0);
        void Count(int thread, int round) => (count, last[thread]) = (count + (last[thread] == round ? 1 : 0), round + 1);

        await Task.WhenAll(Enumerable.Range(0, last.Length).Select(thread => OnPool(() =>
        {
            foreach (var round in Enumerable.Range(0, Rounds))
            {
                using var batch = thread % 3 == 0 ? host.Inbox.BeginBatch() : default;
                if (thread % 3 == 1)
                {
                    new Task(() => Count(thread, round)).Start(host.Scheduler.Exclusive);
                }
                else
                {
                    host.Inbox.Post(() => Count(thread, round));
                }
            }
        })));
        var drained = new TaskCompletionSource();
        host.Inbox.Post(drained.SetResult);
        await drained.Task.WaitAsync(Patience);

        Assert.That(await host.Scheduler.Run(() => Task.FromResult(count)).WaitAsync(Patience), Is.EqualTo(last.Length * Rounds));
    }

    [Test]
    public Task Short_runs_of_calls_in_many_turns_never_yield() => OnPool(() =>
    {
        var (host, completed) = (NewHost(), new List<bool>());
        var bot = host.Spawn<FeedBot>();
        for (var turn = 0; turn < 50; turn++)
        {
            Deliver(host, () => completed.AddRange(Enumerable.Range(0, 100).Select(_ => bot.Feed.Count().IsCompleted)));
        }

        Assert.That(completed, Has.Count.EqualTo(5000).And.All.True);
    });

    private static void Deliver(BotHost host, Action item)
    {
        using var batch = host.Inbox.BeginBatch();
        host.Inbox.Post(item);
    }

    private static Task OnPool(Action work)
    {
        var done = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        ThreadPool.QueueUserWorkItem(_ =>
        {
            try
            {
                work();
                done.SetResult();
            }
            catch (Exception error)
            {
                done.SetException(error);
            }
        });
        return done.Task.WaitAsync(Patience);
    }
}

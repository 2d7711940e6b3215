using Swarm.Core.Health;

namespace Swarm.Core.Tests.Health;

internal sealed class PoolGuardTests
{
    [Test]
    public void The_pool_grows_while_its_threads_are_blocked_and_shrinks_afterwards()
    {
        var (usual, patience) = (LeastThreads(), TimeSpan.FromSeconds(60));
        using var started = new CountdownEvent(ThreadPool.ThreadCount + usual + 40);
        using var released = new ManualResetEventSlim();
        using (new PoolGuard())
        {
            var blockers = Enumerable.Range(0, started.InitialCount)
                .Select(_ => Task.Run(() => started.Signal() | released.Wait(patience)))
                .ToArray();
            var (haveStarted, grown) = (started.Wait(patience), LeastThreads());
            released.Set();
            Task.WaitAll(blockers);

            Assert.That(haveStarted);
            Assert.That(grown, Is.GreaterThan(usual));
        }

        Assert.That(SpinWait.SpinUntil(() => LeastThreads() <= usual, patience));
    }

    [Test]
    public void The_pool_grows_while_work_queues_behind_threads_that_block_only_briefly()
    {
        var (usual, patience) = (LeastThreads(), TimeSpan.FromSeconds(60));
        using var enough = new CancellationTokenSource();
        using (new PoolGuard())
        {
            var nappers = Enumerable.Range(0, ThreadPool.ThreadCount + usual + 100).Select(_ => Task.Run(async () =>
            {
                while (!enough.IsCancellationRequested)
                {
                    Thread.Sleep(1);
                    await Task.Yield();
                }
            })).ToArray();
            var hasGrown = SpinWait.SpinUntil(() => LeastThreads() > usual, patience);
            enough.Cancel();
            Task.WaitAll(nappers);

            Assert.That(hasGrown);
        }

        Assert.That(SpinWait.SpinUntil(() => LeastThreads() <= usual, patience));
    }

    [Test, Platform("Linux")]
    public async Task A_thread_of_the_pool_that_wants_a_core_is_seen_to() =>
        Assert.That(await Task.Run(PoolThreads.CountRunnable), Is.Positive);

    private static int LeastThreads()
    {
        ThreadPool.GetMinThreads(out var least, out _);
        return least;
    }
}

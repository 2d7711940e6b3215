namespace Swarm.Core.Health;

/// <summary>
/// Gives the thread pool more threads while scenarios block or burn the ones that it has, so that other bots still read their sockets and
/// send their heartbeats. Left alone, the pool adds about two threads a second.
/// </summary>
internal sealed class PoolGuard : IDisposable
{
    private const int MaxExtraThreads = 256;
    private const int NapsBeforeShrinking = 20;
    private static readonly TimeSpan Nap = TimeSpan.FromMilliseconds(10);
    private static readonly TimeSpan NapWhenCrowded = TimeSpan.FromMilliseconds(100);

    // Several runs in one process share the pool.
    private static readonly Lock Resizing = new();

    private int _extra;
    private volatile bool _isDisposed;

    public PoolGuard() => new Thread(Watch) { IsBackground = true, Name = "Swarm pool guard" }.UnsafeStart();

    public void Dispose() => _isDisposed = true;

    private static Look LookNow() =>
        new(ThreadPool.PendingWorkItemCount > 0, ThreadPool.CompletedWorkItemCount, Environment.CpuUsage.TotalTime, GC.CollectionCount(0));

    // Work that waits behind short items is overload, which more threads only make worse. A collection stops every thread alike.
    private static bool AreThreadsHeld(Look before, Look now) =>
        before.HasQueue && now.HasQueue && now.Collections == before.Collections && now.Completed - before.Completed is var done
        && (done == 0 || (done < ThreadPool.ThreadCount && now.Cpu - before.Cpu < Nap / 2));

    private void Watch()
    {
        var (last, wasHeld, calmNaps) = (LookNow(), false, 0);
        var lastProgress = last;
        while (!_isDisposed)
        {
            Thread.Sleep(Nap);

            // Once may be a method being compiled, or another process on the core.
            var seemsHeld = AreThreadsHeld(last, last = LookNow());
            (var isHeld, wasHeld) = (seemsHeld && (wasHeld || _extra > 0), seemsHeld);
            lastProgress = last.Completed == lastProgress.Completed ? lastProgress : last;

            // On a crowded machine threads get nothing done because they wait for a core. More of them would starve the other processes.
            if (isHeld && last.Cpu - lastProgress.Cpu < Nap && PoolThreads.IsAnyRunnable())
            {
                Thread.Sleep(NapWhenCrowded);
                (last, isHeld) = (LookNow(), false);
            }

            calmNaps = isHeld ? 0 : (calmNaps + 1) % NapsBeforeShrinking;
            Resize(isHeld ? Math.Min(MaxExtraThreads, (_extra * 2) + 1) : calmNaps == 0 ? _extra / 2 : _extra);
        }

        Resize(0);
    }

    private void Resize(int extra)
    {
        if (extra == _extra)
        {
            return;
        }

        lock (Resizing)
        {
            ThreadPool.GetMinThreads(out var least, out var leastForIo);
            ThreadPool.GetMaxThreads(out var most, out var mostForIo);
            var wanted = least + extra - _extra;
            _extra = ThreadPool.SetMinThreads(wanted, leastForIo) ? extra : _extra;
            if (wanted < least)
            {
                // The pool keeps aiming for the higher number until its maximum has been below that.
                ThreadPool.SetMaxThreads(wanted, mostForIo);
                ThreadPool.SetMaxThreads(most, mostForIo);
            }
        }
    }

    private readonly record struct Look(bool HasQueue, long Completed, TimeSpan Cpu, int Collections);
}

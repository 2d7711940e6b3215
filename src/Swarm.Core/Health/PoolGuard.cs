using System.Diagnostics;

namespace Swarm.Core.Health;

/// <summary>
/// Gives the thread pool more threads while scenarios block or burn the ones that it has, so that other bots still read their sockets and
/// send their heartbeats, and takes them back afterwards. Left alone, the pool adds about two threads a second.
/// </summary>
internal sealed class PoolGuard : IDisposable
{
    private const int MaxExtraThreads = 256;

    // Where the system does not tell whether threads block or wait for a core, the pool grows only so far for want of CPU time.
    private const int MaxGuessedPerCore = 4;

    private const int NapsBeforeShrinking = 20;
    private const int NapsOfBacklog = 4;
    private const int NapsAfterPause = 3;
    private const double IdleBelow = 0.75;
    private static readonly TimeSpan Nap = TimeSpan.FromMilliseconds(10);
    private static readonly TimeSpan NapWhenCrowded = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan MinPause = TimeSpan.FromMilliseconds(400);

    // Several runs in one process share the pool.
    private static readonly Lock Resizing = new();

    private Look _last = LookNow();
    private Look _lastProgress;
    private (Look Since, int Naps) _backlog;
    private bool _seemedHeld;
    private int _napsSincePause = NapsAfterPause;
    private int _extra;
    private volatile bool _isDisposed;

    public PoolGuard()
    {
        _lastProgress = _backlog.Since = _last;
        new Thread(Watch) { IsBackground = true, Name = "Swarm pool guard" }.UnsafeStart();
    }

    public void Dispose() => _isDisposed = true;

    private static Look LookNow() => new(
        Stopwatch.GetTimestamp(),
        ThreadPool.PendingWorkItemCount > 0,
        ThreadPool.CompletedWorkItemCount,
        Environment.CpuUsage.TotalTime,
        GC.CollectionCount(0));

    // The pool keeps aiming for a higher number of threads until its maximum has been below that.
    private static void AimForMinimum()
    {
        lock (Resizing)
        {
            ThreadPool.GetMinThreads(out var least, out _);
            ThreadPool.GetMaxThreads(out var most, out var mostForIo);
            ThreadPool.SetMaxThreads(least, mostForIo);
            ThreadPool.SetMaxThreads(most, mostForIo);
        }
    }

    private void Watch()
    {
        for (var calmNaps = 0; !_isDisposed;)
        {
            Thread.Sleep(Nap);
            (var before, _last) = (_last, LookNow());
            var needsMore = AreThreadsHeld(before, _last) | AreCoresIdleBehindQueue(_last);
            calmNaps = needsMore ? 0 : (calmNaps + 1) % NapsBeforeShrinking;
            Resize(needsMore ? Math.Min(MaxExtraThreads, (_extra * 2) + 1) : calmNaps == 0 ? _extra / 2 : _extra);
            ForgetPause(Stopwatch.GetElapsedTime(before.At, _last.At));
        }

        Resize(0);
    }

    // Work that waits behind short items is overload, which more threads only make worse. A collection stops every thread alike.
    private bool AreThreadsHeld(Look before, Look now)
    {
        var done = now.Completed - before.Completed;
        var seemsHeld = before.HasQueue && now.HasQueue && now.Collections == before.Collections
            && (done == 0 || (done < ThreadPool.ThreadCount && now.Cpu - before.Cpu < Nap / 2));

        // Once may be a method being compiled, or another process on the core.
        (var isHeld, _seemedHeld) = (seemsHeld && (_seemedHeld || _extra > 0), seemsHeld);
        _lastProgress = done == 0 ? _lastProgress : now;

        // On a crowded machine threads get nothing done because they wait for a core. More of them would starve the other processes.
        if (isHeld && now.Cpu - _lastProgress.Cpu < Nap && PoolThreads.CountRunnable() > 0)
        {
            Thread.Sleep(NapWhenCrowded);
            _last = LookNow();
            return false;
        }

        return isHeld;
    }

    // Threads that block for a few milliseconds at a time do get items done, but too few.
    private bool AreCoresIdleBehindQueue(Look now)
    {
        var since = _backlog.Since;
        var isStanding = now.HasQueue && now.Collections == since.Collections;
        if (isStanding && ++_backlog.Naps < NapsOfBacklog)
        {
            return false;
        }

        _backlog = (now, 0);
        return isStanding
            && now.Cpu - since.Cpu < Stopwatch.GetElapsedTime(since.At, now.At) * Environment.ProcessorCount * IdleBelow
            && (PoolThreads.CountRunnable() ?? _extra / MaxGuessedPerCore) < Environment.ProcessorCount;
    }

    // When the whole process has stood still, the runtime takes its pool for starved and adds a thread, which it would never take back.
    private void ForgetPause(TimeSpan nap)
    {
        if (nap >= MinPause)
        {
            _napsSincePause = 0;
        }
        else if (_napsSincePause < NapsAfterPause && ++_napsSincePause == NapsAfterPause)
        {
            AimForMinimum();
        }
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
            var wanted = least + extra - _extra;
            _extra = ThreadPool.SetMinThreads(wanted, leastForIo) ? extra : _extra;
            if (wanted < least)
            {
                AimForMinimum();
            }
        }
    }

    private readonly record struct Look(long At, bool HasQueue, long Completed, TimeSpan Cpu, int Collections);
}

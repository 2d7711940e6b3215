using System.Collections.Concurrent;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Core.Tests.Support;

/// <summary>A fake clock that moves only while the engine has nothing to do, so that runs are exact however slow the machine is.</summary>
internal sealed class SteppedClock : FakeTimeProvider
{
    // Read once, since the engine lowers it for a moment when it takes threads away.
    private static readonly int MaxThreads = ReadMostThreads();

    private static int _keptByRunner;

    private readonly ConcurrentDictionary<Thread, Alarm> _sleepers = new();

    public override ITimer CreateTimer(TimerCallback callback, object state, TimeSpan dueTime, TimeSpan period)
    {
        var timer = base.CreateTimer(callback, state, dueTime, period);
        return Thread.CurrentThread.IsThreadPoolThread ? timer : _sleepers[Thread.CurrentThread] = new Alarm(timer, GetUtcNow() + dueTime);
    }

    public T RunToEnd<T>(Func<Task<T>> start, TimeSpan step, Func<int> blockedThreads)
    {
        _keptByRunner = SettledBusyThreads();
        var task = start();
        var giveUpAt = Environment.TickCount64 + 120_000;
        while (!task.IsCompleted)
        {
            if (Environment.TickCount64 > giveUpAt)
            {
                throw new TimeoutException("The run did not end.");
            }

            _keptByRunner = Math.Min(_keptByRunner, BusyThreads());

            // Twice, since work may pass from a pool thread to a sleeper and back between two looks.
            if (IsIdle(_keptByRunner + blockedThreads()) && IsIdle(_keptByRunner + blockedThreads()))
            {
                Advance(step);
            }
            else
            {
                Thread.Yield();
            }
        }

        return task.Result;
    }

    // The test runner keeps some pool threads for good. One that is only finishing earlier work must not be taken for such a one, or the
    // clock would move while a thread of the engine is at work. On a busy machine it may need a long time, so no count of looks will do.
    private static int SettledBusyThreads()
    {
        SpinWait.SpinUntil(() => BusyThreads() <= _keptByRunner, TimeSpan.FromSeconds(1));
        return BusyThreads();
    }

    private static int BusyThreads()
    {
        ThreadPool.GetAvailableThreads(out var free, out _);
        return MaxThreads - free;
    }

    private static int ReadMostThreads()
    {
        ThreadPool.GetMaxThreads(out var most, out _);
        return most;
    }

    // The engine has two threads of its own: one runs the phase, and one takes snapshots.
    private bool IsIdle(int busyAnyway) => ThreadPool.PendingWorkItemCount == 0 && BusyThreads() <= busyAnyway && _sleepers.Count(
        sleeper => sleeper.Key.ThreadState.HasFlag(ThreadState.WaitSleepJoin)
            && !sleeper.Value.IsOff
            && sleeper.Value.At > GetUtcNow()) == 2;

    private sealed class Alarm(ITimer timer, DateTimeOffset at) : ITimer
    {
        public DateTimeOffset At => at;

        public bool IsOff { get; private set; }

        public bool Change(TimeSpan dueTime, TimeSpan period) => throw new NotSupportedException();

        public void Dispose()
        {
            IsOff = true;
            timer.Dispose();
        }

        public ValueTask DisposeAsync() => throw new NotSupportedException();
    }
}

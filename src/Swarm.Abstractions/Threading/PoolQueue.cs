using System.Collections.Concurrent;
using System.Diagnostics;

namespace Swarm.Threading;

/// <summary>
/// Runs small pieces of work on the thread pool, several in a row. Queued one by one, each might wake a thread that would run it and sleep
/// again. In a row they also find their code in the core's cache, which saves a fifth of an HTTP request's CPU.
/// </summary>
/// <remarks>While work waits, this is also in the pool's queue, so idle cores join in and a piece that blocks holds up no other.</remarks>
internal abstract class PoolQueue<T> : IThreadPoolWorkItem
{
    private const int MaxInARow = 32;
    private static readonly TimeSpan MaxBacklog = TimeSpan.FromMilliseconds(4);

    private long _emptyAt;
    private bool _isQueued;

    /// <summary>Call <see cref="Start"/> after adding to it.</summary>
    public ConcurrentQueue<T> Waiting { get; } = new();

    /// <summary>Gets it a place in the pool's queue.</summary>
    /// <param name="evenIfQueued">Takes a further one, so that its work need not wait for a whole pass through a long queue.</param>
    public void Start(bool evenIfQueued = false)
    {
        if (!Interlocked.Exchange(ref _isQueued, true) || evenIfQueued)
        {
            ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
        }
    }

    /// <summary>Gives up running in rows for all that is waiting.</summary>
    public void HandOverAll()
    {
        for (var left = Waiting.Count; left > 0 && Waiting.TryDequeue(out var work); left--)
        {
            HandOver(work);
        }
    }

    void IThreadPoolWorkItem.Execute()
    {
        Interlocked.Exchange(ref _isQueued, false);
        RunRow();

        // While other work keeps the pool's queue long, one row for each pass through it would fall further and further behind.
        if (Waiting.IsEmpty)
        {
            _emptyAt = Stopwatch.GetTimestamp();
        }
        else if (Stopwatch.GetElapsedTime(_emptyAt) > MaxBacklog)
        {
            _emptyAt = Stopwatch.GetTimestamp();
            HandOverAll();
        }
    }

    protected abstract void Run(T work);

    /// <summary>Has the pool run a piece as an item of its own.</summary>
    protected abstract void HandOver(T work);

    private void RunRow()
    {
        var (began, plain) = (Environment.TickCount, ExecutionContext.Capture()!);
        for (var done = 1; Waiting.TryDequeue(out var work); done++)
        {
            if (!Volatile.Read(ref _isQueued) && !Waiting.IsEmpty)
            {
                Start();
            }

            Run(work);
            ExecutionContext.Restore(plain);
            SynchronizationContext.SetSynchronizationContext(null);

            // A row of slow pieces would keep the pool's other work waiting, and pass for a thread that is held.
            if (done == MaxInARow || Environment.TickCount != began)
            {
                return;
            }
        }
    }
}

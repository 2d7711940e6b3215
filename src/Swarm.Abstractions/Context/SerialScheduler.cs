using System.Diagnostics.CodeAnalysis;
using Swarm.Threading;

namespace Swarm.Abstractions;

/// <summary>
/// Runs an instance's tasks and the turns of its inbox on the thread pool, one at a time and in the order queued. Unlike the exclusive half
/// of a <see cref="ConcurrentExclusiveSchedulerPair"/>, it wakes without allocating, and a thread that has news for it can run it.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "A task that nobody waits for holds nothing to dispose.")]
internal sealed class SerialScheduler : TaskScheduler, IThreadPoolWorkItem
{
    /// <summary>After this many tasks a busy instance goes to the back of the pool's queue. Unbounded, it keeps its thread.</summary>
    public const int TasksPerTurn = 8;

    private const int NoThread = 0;

    // An await returns to the scheduler of the current task, so this one is made current for each turn of the inbox.
    private readonly Task _standIn = new(static () => { }, CancellationToken.None, TaskCreationOptions.DenyChildAttach);
    private SlimQueue<object> _work;
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private bool _isBusy;
    private int _thread;

    public SerialScheduler()
    {
        _thread = Environment.CurrentManagedThreadId;
        _standIn.RunSynchronously(this);
        _thread = NoThread;
    }

    public override int MaximumConcurrencyLevel => 1;

    /// <summary>Queues a turn of <paramref name="inbox"/>, which needs no task of its own.</summary>
    public void QueueTurn(Inbox inbox) => Queue(inbox);

    /// <summary>Keeps an idle scheduler from going to the pool. Whoever gets true must call <see cref="Execute"/>.</summary>
    public bool TryClaim()
    {
        using var held = new SpinHold(ref _gate);
        return !_isBusy && (_isBusy = true);
    }

    public void Execute()
    {
        var outer = ExecutionContext.Capture();
        for (var done = 0; done < TasksPerTurn; done++)
        {
            if (!TryTake(out var work))
            {
                return;
            }

            Run(work);

            // The thread may go on to another instance, without the pool's cleaning up in between.
            SynchronizationContext.SetSynchronizationContext(null);
            if (outer is not null)
            {
                ExecutionContext.Restore(outer);
            }
        }

        ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
    }

    protected override void QueueTask(Task task) => Queue(task);

    protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) =>
        _thread == Environment.CurrentManagedThreadId && TryExecuteTask(task);

    protected override IEnumerable<Task>? GetScheduledTasks() => null;

    private void Run(object work)
    {
        _thread = Environment.CurrentManagedThreadId;
        if (work is Inbox inbox)
        {
            using var current = new CurrentTask(_standIn);
            inbox.TakeTurn();
        }
        else
        {
            TryExecuteTask((Task)work);
        }

        _thread = NoThread;
    }

    private void Queue(object work)
    {
        bool wasBusy;
        using (new SpinHold(ref _gate))
        {
            _work.Enqueue(work);
            (wasBusy, _isBusy) = (_isBusy, true);
        }

        if (!wasBusy)
        {
            ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: true);
        }
    }

    private bool TryTake([MaybeNullWhen(false)] out object work)
    {
        using var held = new SpinHold(ref _gate);
        return _isBusy = _work.TryDequeue(out work);
    }
}

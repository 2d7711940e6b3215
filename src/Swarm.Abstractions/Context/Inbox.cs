namespace Swarm.Abstractions;

/// <summary>
/// The one way from transport threads to an instance's scheduler. Items are delivered in the order posted, which is what keeps a
/// reply from overtaking an earlier push. Each poster bounds what it has in here: a connection stops reading when it is far ahead.
/// </summary>
internal sealed class Inbox(TaskScheduler scheduler, TimeProvider time, BotObserver observer)
{
    // A flood of pushes gives way this often to timers and yields that are queued on the scheduler.
    private const int ItemsPerTurn = 64;

    private readonly Queue<(IInboxItem Item, long ArrivedAt)> _items = new();

    // Held for a few stores, three times for each reply. A monitor would ask for the thread's id each time.
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private bool _draining;

    /// <summary>Queues <paramref name="item"/>, from any thread. It is never delivered inline.</summary>
    /// <param name="item">What to deliver.</param>
    /// <param name="arrivedAt">The timestamp that scheduler delay is counted from.</param>
    public void Post(IInboxItem item, long arrivedAt)
    {
        var isTaken = false;
        _gate.Enter(ref isTaken);
        _items.Enqueue((item, arrivedAt));
        (var wasDraining, _draining) = (_draining, true);
        _gate.Exit(useMemoryBarrier: false);
        if (!wasDraining)
        {
            ScheduleTurn();
        }
    }

    /// <summary>Queues an action, for paths that are not hot.</summary>
    public void Post(Action action) => Post(new ActionItem(action), time.GetTimestamp());

    private void ScheduleTurn() => _ = Task.Factory.StartNew(
        static inbox => ((Inbox)inbox!).Drain(), this, CancellationToken.None, TaskCreationOptions.DenyChildAttach, scheduler);

    private void Drain()
    {
        // The turn has inherited the context of whoever posted first, and its items belong to no call of theirs.
        EnclosingCall.Current = null;
        for (var delivered = 0; delivered < ItemsPerTurn; delivered++)
        {
            var isTaken = false;
            _gate.Enter(ref isTaken);
            var hasItem = _draining = _items.TryDequeue(out var next);
            _gate.Exit(useMemoryBarrier: false);
            if (!hasItem)
            {
                return;
            }

            observer.OnSchedulerDelay(time.GetTimestamp() - next.ArrivedAt);
            try
            {
                next.Item.Deliver();
            }
            catch (Exception error)
            {
                observer.OnFailed(null, error);
            }
        }

        ScheduleTurn();
    }

    private sealed class ActionItem(Action action) : IInboxItem
    {
        public void Deliver() => action();
    }
}

using Swarm.Threading;

namespace Swarm.Abstractions;

/// <summary>
/// The one way from transport threads to an instance's scheduler. Items are delivered in the order posted, which is what keeps a
/// reply from overtaking an earlier push. Each poster bounds what it has in here: a connection stops reading when it is far ahead.
/// </summary>
internal sealed class Inbox(TaskScheduler scheduler, TimeProvider time, BotObserver observer) : IWorkingSet
{
    // A flood of pushes gives way this often to timers and yields that are queued on the scheduler.
    private const int ItemsPerTurn = 64;

    private readonly SerialScheduler? _serial = CurrentTask.CanBeSet ? scheduler as SerialScheduler : null;
    private SlimQueue<(IInboxItem Item, long ArrivedAt)> _items;
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private bool _draining;

    /// <summary>How many turns it has begun. They may all be part of one task.</summary>
    public int Turns { get; private set; }

    public IEnumerable<object?> Parts => [this, scheduler];

    /// <summary>Queues <paramref name="item"/>, from any thread. It is never delivered inline.</summary>
    /// <param name="item">What to deliver.</param>
    /// <param name="arrivedAt">The timestamp that scheduler delay is counted from.</param>
    public void Post(IInboxItem item, long arrivedAt)
    {
        bool wasDraining;
        using (new SpinHold(ref _gate))
        {
            _items.Enqueue((item, arrivedAt));
            (wasDraining, _draining) = (_draining, true);
        }

        if (!wasDraining)
        {
            ScheduleTurn();
        }
    }

    /// <summary>Queues an action, for paths that are not hot.</summary>
    public void Post(Action action) => Post(new ActionItem(action), time.GetTimestamp());

    /// <inheritdoc cref="BotWire.BeginBatch"/>
    public DeliveryBatch BeginBatch() => _serial is { } serial && IsPlainPoolWork() && serial.TryClaim() ? new(serial) : default;

    /// <summary>Delivers what is waiting. Only the scheduler calls it.</summary>
    public void TakeTurn()
    {
        // The turn may have inherited the context of whoever posted first, and its items belong to no call of theirs.
        EnclosingCall.Current = null;
        Turns++;
        for (var delivered = 0; delivered < ItemsPerTurn; delivered++)
        {
            if (!TryTake(out var next))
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

    private static bool IsPlainPoolWork() =>
        Thread.CurrentThread.IsThreadPoolThread && Task.CurrentId is null && SynchronizationContext.Current is null;

    private bool TryTake(out (IInboxItem Item, long ArrivedAt) next)
    {
        using var held = new SpinHold(ref _gate);
        return _draining = _items.TryDequeue(out next);
    }

    private void ScheduleTurn()
    {
        if (_serial is not null)
        {
            _serial.QueueTurn(this);
            return;
        }

        _ = Task.Factory.StartNew(
            static inbox => ((Inbox)inbox!).TakeTurn(), this, CancellationToken.None, TaskCreationOptions.DenyChildAttach, scheduler);
    }

    private sealed class ActionItem(Action action) : IInboxItem
    {
        public void Deliver() => action();
    }
}

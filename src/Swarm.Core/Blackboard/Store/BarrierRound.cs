namespace Swarm.Core.Blackboard;

/// <summary>Those who wait at one barrier.</summary>
internal sealed class BarrierRound(int size)
{
    private readonly LinkedList<Waiter> _waiters = new();

    public bool IsEmpty => _waiters.Count == 0;

    /// <summary>The most that waited together. Waiters time out one by one, and the last must not report that it was alone.</summary>
    public int Peak { get; private set; }

    public void Arrive(Waiter waiter, ArriveAtBarrier arrival)
    {
        if (arrival.Size != size)
        {
            waiter.End(StoreReply.Refuse(
                $"The barrier \"{arrival.Name}\" is waiting for {size}, not {arrival.Size}. Give all its callers the same size."));
            return;
        }

        _waiters.AddLast(waiter.Node);
        Peak = Math.Max(Peak, _waiters.Count);
        if (_waiters.Count == size)
        {
            var released = new StoreReply(StoreStatus.Done, arrival.At);
            while (_waiters.First is { } first)
            {
                first.Value.End(released);
            }
        }
    }
}

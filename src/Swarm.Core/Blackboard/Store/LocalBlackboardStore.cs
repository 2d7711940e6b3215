using System.Diagnostics;
using System.Runtime.InteropServices;
using Swarm.Results;

namespace Swarm.Core.Blackboard;

/// <summary>The blackboard in memory: that of a single process, and also what a silo keeps for a cluster.</summary>
internal sealed class LocalBlackboardStore(TimeProvider time, Shard shard) : IBlackboardStore
{
    public const int MaxCounters = 100_000;
    public const int MaxWaiting = 1_000_000;

    private readonly Lock _gate = new();
    private readonly Dictionary<string, long> _counters = [];
    private readonly Dictionary<string, long> _marks = [];
    private readonly Dictionary<string, Waiter> _waiting = [];
    private readonly Dictionary<string, TicketQueue> _queues = [];
    private readonly Dictionary<string, BarrierRound> _barriers = [];
    private readonly Dictionary<string, FeedCursor> _feeds = [];

    public Task<StoreReply> Send(StoreRequest request)
    {
        lock (_gate)
        {
            return request is WaitingRequest waiting ? Enter(waiting) : Task.FromResult(Answer(request));
        }
    }

    private static T Find<T>(Dictionary<string, T> all, string name, Func<T> create)
        where T : class => CollectionsMarshal.GetValueRefOrAddDefault(all, name, out _) ??= create();

    private StoreReply Answer(StoreRequest request)
    {
        switch (request)
        {
            case AddToCounter add:
                return Add(add);
            case RaiseMark raise when _marks.Count < MaxWaiting || _marks.ContainsKey(raise.Name):
                return new StoreReply(StoreStatus.Done, _marks[raise.Name] = Math.Max(raise.Value, _marks.GetValueOrDefault(raise.Name)));
            case DrawRow draw:
                return Find(_feeds, draw.Feed, () => new FeedCursor(draw.Rows, shard)).Draw(draw);
            case ReturnRow lease:
                _feeds.GetValueOrDefault(lease.Feed)?.Return(lease.Row);
                break;
            case AbandonWait abandon:
                Leave(abandon.Id, StoreStatus.Abandoned);
                break;
        }

        return StoreReply.Done;
    }

    private StoreReply Add(AddToCounter add)
    {
        var exists = _counters.TryGetValue(add.Name, out var value);
        if (add.Amount != 0)
        {
            if (!exists && _counters.Count == MaxCounters)
            {
                return StoreReply.Refuse($"The blackboard is full at {MaxCounters} counters and role lists. Keep ids out of their names.");
            }

            _counters[add.Name] = value += add.Amount;
        }

        return new StoreReply(StoreStatus.Done, value);
    }

    private Task<StoreReply> Enter(WaitingRequest request)
    {
        if (_waiting.Count >= MaxWaiting && request is OfferTicket)
        {
            return Task.FromResult(
                StoreReply.Refuse($"The blackboard is full at {MaxWaiting} tickets and waits. Add takers, or an expiry."));
        }

        if (_marks.Count > 0 && request.Marks().Own is var mark && _marks.TryGetValue(mark, out var last))
        {
            _marks[mark] = Math.Max(last, request.At);
        }

        var waiter = new Waiter(request, _waiting);
        switch (request)
        {
            case OfferTicket offer:
                Find(_queues, offer.Queue, static () => new TicketQueue()).Offer(waiter, offer);
                if (offer.Expiry is { } expiry && !waiter.Task.IsCompleted)
                {
                    waiter.Expiry = time.CreateTimer(Expire, offer.Id, expiry, Timeout.InfiniteTimeSpan);
                }

                break;
            case TakeTickets take:
                Find(_queues, take.Queue, static () => new TicketQueue()).Take(waiter, take);
                break;
            case ArriveAtBarrier arrival:
                Find(_barriers, arrival.Name, () => new BarrierRound(arrival.Size)).Arrive(waiter, arrival);
                break;
            default:
                throw new UnreachableException();
        }

        ForgetIfEmpty(request);
        return waiter.Task;
    }

    private void Expire(object? id)
    {
        lock (_gate)
        {
            Leave((string)id!, StoreStatus.Expired);
        }
    }

    private void Leave(string id, StoreStatus status)
    {
        if (_waiting.TryGetValue(id, out var waiter))
        {
            if (waiter.Request is OfferTicket offer)
            {
                _queues[offer.Queue].Remove(waiter);
            }

            waiter.End(new StoreReply(status, waiter.Request switch
            {
                TakeTickets take => _queues[take.Queue].Available(take),
                ArriveAtBarrier arrival => _barriers[arrival.Name].Peak,
                _ => 0,
            }));
            ForgetIfEmpty(waiter.Request);
        }
    }

    // Keys and barrier names may hold ids, such as a match's, so nothing is kept for one that nobody uses.
    private void ForgetIfEmpty(WaitingRequest request)
    {
        if (((request as OfferTicket)?.Queue ?? (request as TakeTickets)?.Queue) is { } queue && _queues[queue].IsEmpty)
        {
            _queues.Remove(queue);
        }
        else if (request is ArriveAtBarrier arrival && _barriers[arrival.Name].IsEmpty)
        {
            _barriers.Remove(arrival.Name);
        }
    }
}

using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>The tickets of one type and key, and those who wait for them, each oldest first.</summary>
internal sealed class TicketQueue
{
    // Each owner's tickets form a line of their own, so that a taker passes over all of its own in one step.
    private readonly Dictionary<string, LinkedList<Waiter>> _lines = [];
    private readonly SortedSet<Waiter> _firstInLine = new(Comparer<Waiter>.Create(static (one, other) => one.Order.CompareTo(other.Order)));
    private readonly LinkedList<Waiter> _takers = new();
    private int _count;
    private long _offered;

    // No taker needs fewer than this, which spares a walk along thousands of takers for each ticket of a group that is not yet whole.
    private int _smallestTake = int.MaxValue;

    public bool IsEmpty => _count == 0 && _takers.Count == 0;

    public void Offer(Waiter ticket, OfferTicket offer)
    {
        if (_count >= offer.Capacity)
        {
            ticket.End(StoreReply.Refuse(
                $"The ticket queue {offer.Queue} is full at {offer.Capacity}. "
                + "Add takers, or give PlaceTicket an expiry or a higher capacity."));
            return;
        }

        ticket.Order = _offered++;
        if (!_lines.TryGetValue(offer.Owner, out var line))
        {
            _lines[offer.Owner] = line = new();
            _firstInLine.Add(ticket);
        }

        line.AddLast(ticket.Node);
        _count++;
        for (var taker = _takers.First; taker is not null && _count >= _smallestTake; taker = taker.Next)
        {
            if (TryServe(taker.Value))
            {
                return;
            }
        }
    }

    public void Take(Waiter taker, TakeTickets take)
    {
        if (!TryServe(taker))
        {
            _smallestTake = _takers.Count == 0 ? take.Count : Math.Min(_smallestTake, take.Count);
            _takers.AddLast(taker.Node);
        }
    }

    /// <summary>How many of the tickets that <paramref name="take"/> needs are there for it.</summary>
    public int Available(TakeTickets take) =>
        Math.Min(take.Count, _count - (take.NotFrom is { } own && _lines.TryGetValue(own, out var line) ? line.Count : 0));

    /// <summary>Takes a ticket out of the queue, without answering its owner.</summary>
    public void Remove(Waiter ticket)
    {
        var line = ticket.Node.List!;
        line.Remove(ticket.Node);
        _count--;
        _firstInLine.Remove(ticket);
        if (line.First is { } first)
        {
            _firstInLine.Add(first.Value);
        }
        else
        {
            _lines.Remove(OfferOf(ticket).Owner);
        }
    }

    private static OfferTicket OfferOf(Waiter ticket) => (OfferTicket)ticket.Request;

    private bool TryServe(Waiter taker)
    {
        var take = (TakeTickets)taker.Request;
        if (Available(take) < take.Count)
        {
            return false;
        }

        List<Waiter> tickets = [];
        while (tickets.Count < take.Count)
        {
            var oldest = _firstInLine.First(ticket => OfferOf(ticket).Owner != take.NotFrom);
            Remove(oldest);
            tickets.Add(oldest);
        }

        taker.End(new StoreReply(
            StoreStatus.Done, Tickets: [.. tickets.Select(OfferOf).Select(offer => new TicketNote(offer.Id, offer.Owner, offer.Json))]));
        tickets.ForEach(ticket => ticket.End(StoreReply.Done));
        return true;
    }
}

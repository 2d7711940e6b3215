using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>The tickets of one type and key, and those who wait for them, each oldest first.</summary>
internal sealed class TicketQueue
{
    private readonly LinkedList<Waiter> _tickets = new();
    private readonly LinkedList<Waiter> _takers = new();

    // No taker needs fewer than this, which spares a walk along thousands of takers for each ticket of a group that is not yet whole.
    private int _smallestTake = int.MaxValue;

    public bool IsEmpty => _tickets.Count == 0 && _takers.Count == 0;

    public void Offer(Waiter ticket, OfferTicket offer)
    {
        if (_tickets.Count >= offer.Capacity)
        {
            ticket.End(StoreReply.Refuse(
                $"The ticket queue {offer.Queue} is full at {offer.Capacity}. "
                + "Add takers, or give PlaceTicket an expiry or a higher capacity."));
            return;
        }

        _tickets.AddLast(ticket.Node);
        for (var taker = _takers.First; taker is not null && _tickets.Count >= _smallestTake; taker = taker.Next)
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

    /// <summary>The oldest tickets that <paramref name="take"/> may have, up to as many as it needs.</summary>
    public List<Waiter> Available(TakeTickets take) =>
        [.. _tickets.Where(ticket => ((OfferTicket)ticket.Request).Owner != take.NotFrom).Take(take.Count)];

    private bool TryServe(Waiter taker)
    {
        var take = (TakeTickets)taker.Request;
        if (_tickets.Count < take.Count || Available(take) is var tickets && tickets.Count < take.Count)
        {
            return false;
        }

        var offers = tickets.Select(ticket => (OfferTicket)ticket.Request);
        taker.End(new StoreReply(
            StoreStatus.Done, Tickets: [.. offers.Select(offer => new TicketNote(offer.Id, offer.Owner, offer.Json))]));
        tickets.ForEach(ticket => ticket.End(StoreReply.Done));
        return true;
    }
}

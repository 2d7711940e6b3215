namespace Swarm;

/// <summary>One queue for each ticket type and key: first in, first out, each ticket delivered once. Tickets are copied as JSON.</summary>
public interface ITicketBoard
{
    /// <summary>Queues a ticket. It is withdrawn if it is still there when the iteration that placed it ends.</summary>
    /// <param name="ticket">At most 65,536 characters as JSON. Its own type, not a base type, chooses the queue.</param>
    /// <param name="key">Splits the type's queue, such as by region. Only a taker with the same key gets the ticket.</param>
    /// <param name="expiry">How long it may wait for a taker. By default there is no limit.</param>
    /// <param name="capacity">The most tickets that the queue may hold, this one included.</param>
    /// <exception cref="InvalidOperationException">The queue is full.</exception>
    Task<PlacedTicket> PlaceTicket(SwarmTicketBase ticket, string? key = null, TimeSpan? expiry = null, int capacity = 100_000);

    /// <summary>
    /// Takes the oldest ticket, waiting for one if need be. Gives null if none came in time, or if a timed run is ending and none is likely
    /// to. A taker that gets null or is cancelled has taken nothing.
    /// </summary>
    /// <param name="timeout">The default is that of all waits, 10 s. Zero only looks.</param>
    /// <param name="key">The key that the ticket was placed with.</param>
    /// <param name="includeOwn">Whether this instance may take a ticket that it placed.</param>
    Task<T?> TryGetTicket<T>(TimeSpan? timeout = null, string? key = null, bool includeOwn = false)
        where T : SwarmTicketBase;

    /// <summary>Takes <paramref name="count"/> tickets together or none at all, so that no taker sits on half a group.</summary>
    /// <param name="count">How many, at most 100,000.</param>
    /// <param name="timeout">The default is that of all waits, 10 s. Zero only looks.</param>
    /// <param name="key">The key that the tickets were placed with.</param>
    /// <param name="includeOwn">Whether this instance may take tickets that it placed.</param>
    Task<IReadOnlyList<T>?> TryGetTickets<T>(int count, TimeSpan? timeout = null, string? key = null, bool includeOwn = false)
        where T : SwarmTicketBase;
}

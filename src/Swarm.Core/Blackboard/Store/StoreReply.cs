using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>The answer to a <see cref="StoreRequest"/>, which says what <paramref name="Number"/> means.</summary>
internal sealed record StoreReply(StoreStatus Status, long Number = 0, IReadOnlyList<TicketNote>? Tickets = null, string? Refusal = null)
{
    public static StoreReply Done { get; } = new(StoreStatus.Done);

    public static StoreReply Refuse(string reason) => new(StoreStatus.Refused, Refusal: reason);

    public StoreReply ThrowIfRefused() => Status == StoreStatus.Refused ? throw new InvalidOperationException(Refusal) : this;
}

/// <summary>How a request ended.</summary>
internal enum StoreStatus
{
    Done,
    Abandoned,
    Expired,
    Refused,
}

using System.Diagnostics;
using System.Text.Json.Serialization;

namespace Swarm.Core.Blackboard;

/// <summary>One step on the blackboard. The attributes list all that a silo will read.</summary>
[JsonDerivedType(typeof(AddToCounter), "add")]
[JsonDerivedType(typeof(OfferTicket), "offer")]
[JsonDerivedType(typeof(TakeTickets), "take")]
[JsonDerivedType(typeof(ArriveAtBarrier), "arrive")]
[JsonDerivedType(typeof(AbandonWait), "abandon")]
[JsonDerivedType(typeof(DrawRow), "draw")]
[JsonDerivedType(typeof(ReturnRow), "return")]
[JsonDerivedType(typeof(RaiseMark), "raise")]
[JsonDerivedType(typeof(Flush), "flush")]
internal abstract record StoreRequest;

/// <summary>Answered with the counter's new value.</summary>
internal sealed record AddToCounter(string Name, long Amount) : StoreRequest;

/// <summary>Stays in the store until it is met or abandoned. Its id is unique in the run.</summary>
internal abstract record WaitingRequest(string Id) : StoreRequest
{
    /// <summary>When it was made, in ticks of the clock that agents share.</summary>
    public long At { get; init; }

    /// <summary>The mark that it raises to <see cref="At"/>, if that mark is in use, and the one that its partners raise.</summary>
    public (string Own, string Partners) Marks() => this switch
    {
        OfferTicket offer => ($"offer to {offer.Queue}", $"take from {offer.Queue}"),
        TakeTickets take => ($"take from {take.Queue}", $"offer to {take.Queue}"),
        ArriveAtBarrier arrival => ($"arrival at {arrival.Name}", $"arrival at {arrival.Name}"),
        _ => throw new UnreachableException(),
    };
}

/// <summary>Raises one of the engine's own marks, which start at 0, to at least this value. Answered with the mark.</summary>
internal sealed record RaiseMark(string Name, long Value) : StoreRequest;

/// <summary>Met when the ticket is taken.</summary>
internal sealed record OfferTicket(string Id, string Queue, string Owner, string Json, TimeSpan? Expiry, int Capacity) : WaitingRequest(Id);

/// <summary>Met with all its tickets at once. If abandoned, it is told how many there were.</summary>
internal sealed record TakeTickets(string Id, string Queue, int Count, string? NotFrom = null) : WaitingRequest(Id);

/// <summary>
/// Met with the <see cref="WaitingRequest.At"/> of the round's last arrival. If abandoned, it is told the most that waited together.
/// </summary>
internal sealed record ArriveAtBarrier(string Id, string Name, int Size) : WaitingRequest(Id);

/// <summary>Ends a <see cref="WaitingRequest"/>, unless it has been met already.</summary>
internal sealed record AbandonWait(string Id) : StoreRequest;

/// <summary>Answered with a row's index. <paramref name="Pick"/> is the caller's random number, so that its seed decides.</summary>
internal sealed record DrawRow(string Feed, FeedMode Mode, int Rows, long Pick) : StoreRequest;

/// <summary>Ends a lease.</summary>
internal sealed record ReturnRow(string Feed, int Row) : StoreRequest;

/// <summary>Does nothing. Its answer shows that the requests before it have taken effect.</summary>
internal sealed record Flush : StoreRequest;

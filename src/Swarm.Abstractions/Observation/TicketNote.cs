namespace Swarm.Abstractions;

/// <summary>Links the placing of a ticket to its taking.</summary>
/// <param name="Id">Unique in the run.</param>
/// <param name="Owner">The instance that placed it.</param>
/// <param name="Json">The ticket's content.</param>
internal sealed record TicketNote(string Id, string Owner, string Json);

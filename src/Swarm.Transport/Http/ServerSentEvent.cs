namespace Swarm;

/// <summary>One event of a <c>text/event-stream</c>.</summary>
/// <param name="Type">Its <c>event</c> field, or <c>message</c> if it has none.</param>
/// <param name="Data">Its <c>data</c> lines, with line feeds between them.</param>
/// <param name="LastEventId">The stream's last <c>id</c>, or empty. Send it as <c>Last-Event-ID</c> to go on from here.</param>
public sealed record ServerSentEvent(string Type, string Data, string LastEventId);

namespace Swarm.Agent.Timeline;

/// <summary>One slice or instant of a timeline. Times are timestamps of the run's <see cref="TimeProvider"/>.</summary>
/// <param name="Instance">Such as <c>GroupInvite#3</c>.</param>
/// <param name="Track">The bot's name, or null for the scenario itself.</param>
/// <param name="Category">
/// An operation's kind, or <c>ticket</c>, <c>blackboard</c>, <c>fault</c>, <c>connection</c> or <c>failure</c>.
/// </param>
/// <param name="Name">What is drawn on it.</param>
/// <param name="Start">When it began.</param>
/// <param name="End">When it ended; null for an instant.</param>
internal sealed record TimelineEvent(string Instance, string? Track, string Category, string Name, long Start, long? End)
{
    /// <summary>Whether other slices may be drawn inside it. A call that falls within another's time is still no part of it.</summary>
    public bool IsContainer { get; init; }

    public string? BotId { get; init; }

    /// <summary>-1 outside <c>Run</c>.</summary>
    public long Iteration { get; init; } = -1;

    public string? Outcome { get; init; }

    public string? Error { get; init; }

    public long BytesSent { get; init; }

    public long BytesReceived { get; init; }

    public TicketArrow? Arrow { get; init; }
}

/// <summary>One end of the arrow from a ticket's placing to its taking.</summary>
internal sealed record TicketArrow(string TicketId, bool IsStart);

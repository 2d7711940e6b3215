namespace Swarm.Abstractions;

/// <summary>One line of a story.</summary>
/// <param name="AtMs">Since the iteration began. Steps of <c>SetUp</c> and of earlier iterations are negative.</param>
/// <param name="Bot">Null for the scenario itself.</param>
/// <param name="Kind">What happened.</param>
/// <param name="Name">The call, push or wait, or the text of a note or failure.</param>
public sealed record StoryStep(double AtMs, string? Bot, StepKind Kind, string Name)
{
    /// <summary>The request, reply, push or ticket, as JSON where possible, with secrets hidden.</summary>
    public string? Message { get; init; }

    /// <summary>Set if the step went wrong.</summary>
    public string? Error { get; init; }

    /// <summary>For a connect, a reply or the end of a wait: how long it took.</summary>
    public double? TookMs { get; init; }

    /// <summary>How much of <see cref="TookMs"/> a network fault added.</summary>
    public double? InjectedMs { get; init; }

    /// <summary>What a reader should notice, such as <c>came before the wait</c> or the instance that placed a ticket.</summary>
    public string? Remark { get; init; }
}

/// <summary>What a <see cref="StoryStep"/> is.</summary>
public enum StepKind : byte
{
    /// <summary>Bot to backend.</summary>
    Connect,

    /// <summary>A connection closed.</summary>
    Disconnect,

    /// <summary>Bot to backend.</summary>
    Request,

    /// <summary>Backend to bot, or the error that ended a call or stream.</summary>
    Reply,

    /// <summary>Backend to bot.</summary>
    Push,

    /// <summary>A wait for a push or for state began.</summary>
    WaitBegan,

    /// <summary>That wait ended.</summary>
    WaitEnded,

    /// <summary>A role, ticket, counter, barrier or feed step.</summary>
    Blackboard,

    /// <summary>A network fault was set or struck.</summary>
    Fault,

    /// <summary>What the story led to.</summary>
    Failure,

    /// <summary>A move of <c>Explore</c> began.</summary>
    Move,
}

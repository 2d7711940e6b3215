namespace Swarm.Abstractions;

/// <summary>The last steps of one instance or script before a failure. Its text comes from servers, and is bounded.</summary>
public sealed record Story
{
    /// <summary>Such as <c>GroupInvite#3</c>.</summary>
    public required string Instance { get; init; }

    /// <summary>The names of the bots that have a step, in the order of their first.</summary>
    public required IReadOnlyList<string> Bots { get; init; }

    /// <summary>How many earlier steps the recorder no longer held.</summary>
    public long Omitted { get; init; }

    /// <summary>In order of time. The last is the <see cref="StepKind.Failure"/>, if there was one.</summary>
    public required IReadOnlyList<StoryStep> Steps { get; init; }
}

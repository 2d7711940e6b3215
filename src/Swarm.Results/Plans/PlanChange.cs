namespace Swarm.Results;

/// <summary>Something that the run's owner did while it went on.</summary>
/// <param name="AtSeconds">When it took effect, on the run's clock.</param>
/// <param name="Kind">What it was.</param>
/// <param name="Text">The change in words, such as <c>Ping to 100/s</c>, or the note itself.</param>
public sealed record PlanChange(double AtSeconds, PlanChangeKind Kind, string Text)
{
    /// <summary>The scenarios that were given <see cref="Level"/>. Those of a mix by weight share it.</summary>
    public IReadOnlyList<string> Scenarios { get; init; } = [];

    /// <summary>The instances, or the starts per second, from then on; null for a note or a stop.</summary>
    public double? Level { get; init; }
}

/// <summary>The ways to steer a run.</summary>
public enum PlanChangeKind
{
    /// <summary>A new number of looping instances.</summary>
    Instances,

    /// <summary>A new rate of starts.</summary>
    Rate,

    /// <summary>A remark for the timeline, which changes no load.</summary>
    Note,

    /// <summary>Starts ended early.</summary>
    Stop,
}

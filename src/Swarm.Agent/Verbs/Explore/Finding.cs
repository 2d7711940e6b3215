using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>A failure, and the moves that led to it.</summary>
internal sealed record Example(FailureGroup Failure, MoveScript Script);

/// <summary>One way in which a scenario fails.</summary>
internal sealed class Finding(Example first)
{
    /// <summary>It has a story, and no wait of it was cut short.</summary>
    public Example First { get; } = first;

    /// <summary>It may have failed only because a wait was cut short.</summary>
    public MoveScript Shortest { get; set; } = first.Script;

    public long Count { get; set; }

    /// <summary>The shortest sequence that failed again with full timeouts; null if none did.</summary>
    public Example? Confirmed { get; set; }

    /// <summary>Whether shrinking had more to try when its time was over.</summary>
    public bool MayShrinkFurther { get; set; }

    /// <summary>Whether its moves fail whatever the scenario draws for itself, so that each try can have its own seeds.</summary>
    public bool TakesAnySeed { get; set; }

    /// <summary>The share of its first tries in which it came back, or 0 if that is not known.</summary>
    public double FailingShare { get; set; }

    public Example Shown => Confirmed ?? First;
}

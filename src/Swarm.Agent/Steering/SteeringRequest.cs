namespace Swarm.Agent.Steering;

/// <summary>What the run's owner asks for, through <c>steer</c>, a key or the live page. It travels as JSON.</summary>
internal sealed record SteeringRequest
{
    /// <summary>As it would follow <c>--rate</c>.</summary>
    public string? Rate { get; init; }

    /// <summary>As it would follow <c>--instances</c>.</summary>
    public string? Instances { get; init; }

    /// <summary>Above 0 for a tenth more than now, below 0 for as much less.</summary>
    public int Step { get; init; }

    /// <summary>Keeps the level that a ramp has reached.</summary>
    public bool Hold { get; init; }

    /// <summary>Whose load to change, in a run of several that do not share one.</summary>
    public string? Scenario { get; init; }

    public string? Note { get; init; }

    public bool Stop { get; init; }
}

/// <summary>What was done, or why nothing was.</summary>
internal sealed record SteeringAnswer(bool IsDone, string Text);

using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>How one threshold fared.</summary>
public sealed record ThresholdResult
{
    /// <summary>As the user wrote it.</summary>
    public required string Expression { get; init; }

    /// <summary>The operation or gauge that it names. An expression with a <c>*</c> has one result for each name that matches.</summary>
    public required string Subject { get; init; }

    /// <summary>Whether it held.</summary>
    public required ThresholdStatus Status { get; init; }

    /// <summary><c>ms</c>, <c>%</c>, <c>/s</c>, <c>B</c>, <c>B/s</c>, or empty for a plain number.</summary>
    public required string Unit { get; init; }

    /// <summary>In <see cref="Unit"/>.</summary>
    public required double Limit { get; init; }

    /// <summary>Over the whole run, or in the worst window.</summary>
    public double? Observed { get; init; }

    /// <summary>What was seen, in words, such as <c>p99 was 1,900 ms</c>.</summary>
    public required string Detail { get; init; }

    /// <summary>Of a threshold on windows: the first 100 stretches in which it was broken.</summary>
    public IReadOnlyList<Breach> Breaches { get; init; } = [];

    /// <summary>Set if the samples kept the limit only because a stall held the load back: how long the stalls lasted.</summary>
    public double? StalledSeconds { get; init; }

    /// <summary>Of an upper limit on a time, while its run is being judged.</summary>
    internal SlowSamples? Slow { get; init; }

    /// <summary>Of a broken threshold in a run that watched its backend; null if nothing had changed there.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public WhatMoved? Moved { get; init; }
}

/// <summary>Whether a threshold held.</summary>
public enum ThresholdStatus
{
    /// <summary>The figure kept the limit.</summary>
    Held,

    /// <summary>It did not.</summary>
    Broken,

    /// <summary>There was nothing to judge, which fails the run.</summary>
    NoData,
}

/// <summary>Neighbouring windows in which a threshold was broken, with the load in the first of them.</summary>
public sealed record Breach(double FromSeconds, double ToSeconds, long Instances, long Bots, double IterationsPerSecond);

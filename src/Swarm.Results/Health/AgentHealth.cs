namespace Swarm.Results;

/// <summary>How one agent fared while the run's clock ran.</summary>
public sealed record AgentHealth
{
    public required string Agent { get; init; }

    /// <summary>Whether it fell silent before the run ended.</summary>
    public bool Lost { get; init; }

    public int Cores { get; init; }

    /// <summary>A share of its cores, from 0 to 1.</summary>
    public double MeanCpu { get; init; }

    public double PeakCpu { get; init; }

    public double GcPauseMs { get; init; }

    public long PeakMemoryBytes { get; init; }

    public long? PeakDescriptors { get; init; }

    public long? DescriptorLimit { get; init; }

    public double? SchedulerDelayP99Ms { get; init; }

    public double? ThreadDelayP99Ms { get; init; }

    public double? LatenessP99Ms { get; init; }

    public double? LatenessMaxMs { get; init; }

    /// <summary>Seconds in which its CPU was saturated or its work queued.</summary>
    public double OverloadedSeconds { get; init; }

    /// <summary>Whether it was overloaded for long enough to have limited the load.</summary>
    public bool WasOverloaded { get; init; }
}

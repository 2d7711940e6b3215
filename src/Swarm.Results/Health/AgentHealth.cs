namespace Swarm.Results;

/// <summary>How one agent fared while the run's clock ran.</summary>
public sealed record AgentHealth
{
    /// <summary>Its name, such as <c>local</c> or <c>shard-2</c>.</summary>
    public required string Agent { get; init; }

    /// <summary>Whether it fell silent before the run ended.</summary>
    public bool Lost { get; init; }

    /// <summary>How many it could use.</summary>
    public int Cores { get; init; }

    /// <summary>A share of its cores, from 0 to 1.</summary>
    public double MeanCpu { get; init; }

    /// <summary>The share in its busiest second.</summary>
    public double PeakCpu { get; init; }

    /// <summary>The highest share that all the run's agents on its machine used together; null if it had the machine to itself.</summary>
    public double? PeakMachineCpu { get; init; }

    /// <summary>All pauses of its garbage collector together.</summary>
    public double GcPauseMs { get; init; }

    /// <summary>The most that its process held, set-up included.</summary>
    public long PeakMemoryBytes { get; init; }

    /// <summary>The most files and sockets that it had open; null where the system does not tell.</summary>
    public long? PeakDescriptors { get; init; }

    /// <summary>How many it was allowed.</summary>
    public long? DescriptorLimit { get; init; }

    /// <summary>From a reply's or push's arrival until its instance's scheduler got to it.</summary>
    public double? SchedulerDelayP99Ms { get; init; }

    /// <summary>How long work waited for a thread. This delay is inside the times of calls.</summary>
    public double? ThreadDelayP99Ms { get; init; }

    /// <summary>From when a start was due until it began, without any wait for a free instance.</summary>
    public double? LatenessP99Ms { get; init; }

    /// <summary>The longest such delay.</summary>
    public double? LatenessMaxMs { get; init; }

    /// <summary>Seconds in which its machine's CPU was saturated or its work queued.</summary>
    public double OverloadedSeconds { get; init; }

    /// <summary>Whether it was overloaded for long enough to have limited the load.</summary>
    public bool WasOverloaded { get; init; }
}

namespace Swarm.Results;

/// <summary>How one agent fared during one interval.</summary>
internal sealed record HealthSample
{
    /// <summary>The interval's length.</summary>
    public double Seconds { get; init; }

    /// <summary>The share of its cores that the process used, from 0 to 1.</summary>
    public double Cpu { get; init; }

    public int Cores { get; init; }

    /// <summary>Equal for agents that compete for the same cores.</summary>
    public string? SharedCores { get; init; }

    /// <summary>Several agents may be one process, whose CPU each of them reports.</summary>
    public int ProcessId { get; init; }

    public double GcPauseMs { get; init; }

    /// <summary>The most that the collector paused between two probes, which is one pause unless they come thick and fast.</summary>
    public double LongestGcPauseMs { get; init; }

    /// <summary>The time that its threads together spent compiling code.</summary>
    public double CompilingMs { get; init; }

    /// <summary>How long the whole process stood still.</summary>
    public double SuspendedSeconds { get; init; }

    /// <summary>The part of <see cref="SuspendedSeconds"/> in which it collected garbage, or waited its turn for a core.</summary>
    public double SuspendedBusySeconds { get; init; }

    public long MemoryBytes { get; init; }

    /// <summary>Null where the system does not tell.</summary>
    public long? Descriptors { get; init; }

    public long? DescriptorLimit { get; init; }

    /// <summary>Connects that failed because this machine had no port or descriptor left.</summary>
    public long OutOfPorts { get; init; }

    public long OutOfDescriptors { get; init; }

    /// <summary>Datagrams that reached a bot's socket and found it full.</summary>
    public long DroppedDatagrams { get; init; }

    /// <summary>From a reply's or push's arrival until its instance's scheduler got to it.</summary>
    public Histogram SchedulerDelay { get; init; } = new();

    /// <summary>From when a start was due until it began, without any wait for a free instance.</summary>
    public Histogram Lateness { get; init; } = new();

    /// <summary>How long a probe waited for a thread. Sockets are read on the same threads, so this delay is inside call times.</summary>
    public Histogram ThreadDelay { get; init; } = new();
}

namespace Swarm.Results;

/// <summary>What the controller knows of one agent: how far it has reported, and how it has fared.</summary>
internal sealed class AgentRecord(string name)
{
    private const double SaturatedCpu = 0.9;
    private const double QueuedMs = 50;
    private const int MaxSuspensions = 1000;

    // Another agent's latest snapshot may be that of the second before. An older one is of a shard that ran at another time.
    private static readonly TimeSpan Simultaneous = TimeSpan.FromSeconds(2.5);

    private readonly List<(double EndedBy, double Seconds)> _suspensions = [];
    private double _seconds;
    private double _cpuSeconds;
    private AgentHealth _health = new() { Agent = name };

    public string Name => name;

    public IntervalSnapshot? Latest { get; private set; }

    public bool IsLost { get; set; }

    public bool IsDone => IsLost || Latest?.IsLast == true;

    public Histogram SchedulerDelay { get; } = new();

    public Histogram ThreadDelay { get; } = new();

    public Histogram Lateness { get; } = new();

    /// <summary>When, on the run's clock, the process had stood still, and for how long.</summary>
    public IReadOnlyList<(double EndedBy, double Seconds)> Suspensions => _suspensions;

    /// <summary>How long it stood still while iterations were being started.</summary>
    public double SuspendedSeconds { get; private set; }

    /// <summary>The part of <see cref="SuspendedSeconds"/> in which it neither collected garbage nor waited for a core.</summary>
    public double FrozenSeconds { get; private set; }

    /// <summary>Its CPU time over all cores while the clock ran.</summary>
    public double CoreSeconds => _cpuSeconds * _health.Cores;

    /// <summary>The most time that went on compiling code in one measured second.</summary>
    public double MostCompilingMs { get; private set; }

    public long OutOfPorts { get; private set; }

    public long OutOfDescriptors { get; private set; }

    public long DroppedDatagrams { get; private set; }

    public AgentHealth Health => _health with
    {
        Lost = IsLost,
        MeanCpu = _seconds > 0 ? _cpuSeconds / _seconds : 0,
        SchedulerDelayP99Ms = SchedulerDelay.PercentileMs(99),
        ThreadDelayP99Ms = ThreadDelay.PercentileMs(99),
        LatenessP99Ms = Lateness.PercentileMs(99),
        LatenessMaxMs = Lateness.MaxMs,

        // A process's first second or two go on compiling code, and are no overload of a longer run.
        WasOverloaded = _health.OverloadedSeconds >= Math.Max(1.5, Math.Min(_seconds / 2, Math.Max(3, _seconds / 20))),
    };

    /// <param name="snapshot">This agent's next.</param>
    /// <param name="firstMeasuredSecond">The first after the warm-up.</param>
    /// <param name="all">The run's agents, some of which may share this one's cores.</param>
    public void Add(IntervalSnapshot snapshot, int firstMeasuredSecond, IEnumerable<AgentRecord> all)
    {
        var sample = snapshot.Health;
        var hadDrained = Latest?.DrainedAt is not null;
        var wasLoading = snapshot.Second >= 0 && Latest?.StartsEndedAt is null;
        Latest = snapshot;
        SuspendedSeconds += wasLoading ? sample.SuspendedSeconds : 0;
        FrozenSeconds += wasLoading ? sample.SuspendedSeconds - sample.SuspendedBusySeconds : 0;
        if (sample.SuspendedSeconds > 0 && _suspensions.Count < MaxSuspensions)
        {
            _suspensions.Add((snapshot.ElapsedSeconds, sample.SuspendedSeconds));
        }

        OutOfPorts += sample.OutOfPorts;
        OutOfDescriptors += sample.OutOfDescriptors;
        DroppedDatagrams += sample.DroppedDatagrams;
        _health = _health with
        {
            Cores = sample.Cores,
            PeakMemoryBytes = Math.Max(_health.PeakMemoryBytes, sample.MemoryBytes),
            PeakDescriptors = sample.Descriptors is { } open ? Math.Max(_health.PeakDescriptors ?? 0, open) : _health.PeakDescriptors,
            DescriptorLimit = sample.DescriptorLimit,
        };
        if (snapshot.Second < firstMeasuredSecond || hadDrained)
        {
            return;
        }

        _seconds += sample.Seconds;
        _cpuSeconds += sample.Cpu * sample.Seconds;
        MostCompilingMs = Math.Max(MostCompilingMs, sample.CompilingMs);
        SchedulerDelay.Add(sample.SchedulerDelay);
        ThreadDelay.Add(sample.ThreadDelay);
        Lateness.Add(sample.Lateness);

        // Queueing counts as well as CPU: other processes, or blocked threads, can starve an agent whose own CPU looks fine.
        var machineCpu = MachineCpu(snapshot, all);
        var overloaded = (machineCpu ?? sample.Cpu) >= SaturatedCpu || sample.ThreadDelay.PercentileMs(50) >= QueuedMs;
        _health = _health with
        {
            PeakCpu = Math.Max(_health.PeakCpu, sample.Cpu),
            PeakMachineCpu = machineCpu is { } shared ? Math.Max(_health.PeakMachineCpu ?? 0, shared) : _health.PeakMachineCpu,
            GcPauseMs = _health.GcPauseMs + sample.GcPauseMs,
            OverloadedSeconds = _health.OverloadedSeconds + (overloaded ? sample.Seconds : 0),
        };
    }

    // Four agents that fill a machine between them each see a quarter of it used. Null if no other process shares the cores.
    private static double? MachineCpu(IntervalSnapshot own, IEnumerable<AgentRecord> all)
    {
        var others = all.Select(agent => agent.Latest).OfType<IntervalSnapshot>()
            .Where(other => other.Health.SharedCores is { } cores && cores == own.Health.SharedCores
                && other.Health.ProcessId != own.Health.ProcessId && (other.At - own.At).Duration() <= Simultaneous)
            .DistinctBy(other => other.Health.ProcessId)
            .ToList();
        return others.Count == 0 ? null : Math.Min(1, own.Health.Cpu + others.Sum(other => other.Health.Cpu));
    }
}

namespace Swarm.Results;

/// <summary>
/// What ended on one agent since its previous snapshot, about a second earlier. Every output derives from these. They are never changed
/// once published, and survive a round trip through <see cref="ResultJson"/>.
/// </summary>
internal sealed record IntervalSnapshot
{
    /// <summary>The <see cref="Second"/> of all that comes before the run's clock starts.</summary>
    public const int BeforeClock = -1;

    public required string Agent { get; init; }

    /// <summary>Counts an agent's snapshots from 0, so that one which is sent twice is counted once.</summary>
    public required long Sequence { get; init; }

    /// <summary>The second of the run's clock in which the interval began. Warm-up starts at 0.</summary>
    public required int Second { get; init; }

    /// <summary>The run's clock at the interval's end; 0 before it starts.</summary>
    public required double ElapsedSeconds { get; init; }

    public required DateTimeOffset At { get; init; }

    /// <summary>The run's clock when this agent stopped starting iterations; null while it has not.</summary>
    public double? StartsEndedAt { get; init; }

    /// <summary>The run's clock when this agent's last iteration ended, supporting scenarios aside; null until then.</summary>
    public double? DrainedAt { get; init; }

    public bool IsLast { get; init; }

    public IReadOnlyList<OperationInterval> Operations { get; init; } = [];

    /// <summary>Levels at the interval's end: those of <see cref="GaugeNames"/>, and the scenario's own.</summary>
    public IReadOnlyDictionary<string, GaugeLevel> Gauges { get; init; } = new Dictionary<string, GaugeLevel>();

    /// <summary>Added by the controlling process, to the first snapshot of each second of a run that watches its backend.</summary>
    public BackendReading? Backend { get; init; }

    /// <summary>One for each scenario that this agent has a part in, supporting ones aside. Each covers the whole run so far.</summary>
    public IReadOnlyList<LoadFacts> Loads { get; init; } = [];

    /// <summary>What the run's network faults had to act on. Only the last snapshot has it.</summary>
    public IReadOnlyList<FaultReach> Faults { get; init; } = [];

    /// <summary>Like <see cref="Moves"/>, they cover the agent's whole run so far.</summary>
    public IReadOnlyList<PropertyResult> Properties { get; init; } = [];

    public IReadOnlyList<MoveResult> Moves { get; init; } = [];

    public IReadOnlyList<FailureGroup> Failures { get; init; } = [];

    public IReadOnlyList<Notice> Notices { get; init; } = [];

    public HealthSample Health { get; init; } = new();

    /// <summary>When this agent started the run's clock, if <see cref="Second"/> shows that it has.</summary>
    public DateTimeOffset ClockStartedAt() => At - TimeSpan.FromSeconds(ElapsedSeconds);
}

/// <summary>One operation of one scenario. What began during the warm-up is kept apart.</summary>
internal sealed record OperationInterval(string Scenario, OperationKind Kind, string Name, bool IsWarmup, OperationTotals Totals);

/// <summary>Something that an agent has to say about the run.</summary>
internal sealed record Notice(NoticeKind Kind, string Text, bool StopsRun = false);

/// <summary>What a <see cref="Notice"/> does to the verdict, from nothing to the most.</summary>
internal enum NoticeKind
{
    Warning,
    Failed,
    Invalid,
    Interrupted,
}

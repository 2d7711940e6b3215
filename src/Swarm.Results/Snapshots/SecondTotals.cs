namespace Swarm.Results;

/// <summary>One second of the run's clock, gathered from every agent. Windows and the time series are made of these.</summary>
internal sealed class SecondTotals(int second)
{
    // Snapshots are taken a moment after the second that they close.
    private const double Slack = 0.05;

    private bool _isAnyUnderLoad;
    private bool _hasAnyJustEnded;

    public int Second { get; } = second;

    /// <summary>Below 1 only for the run's last.</summary>
    public double Length { get; private set; }

    public OperationSet Operations { get; } = new();

    /// <summary>Merged over agents. Peaks that are summed may not have coincided.</summary>
    public Dictionary<string, GaugeLevel> Gauges { get; } = [];

    /// <summary>Which of <see cref="Gauges"/> are the watched backend's.</summary>
    public Dictionary<string, WatchedLevel> Watched { get; } = [];

    /// <summary>Null if nothing is watched.</summary>
    public BackendReading? Backend { get; private set; }

    /// <summary>By agent.</summary>
    public Dictionary<string, HealthSample> Health { get; } = [];

    /// <summary>Whether iterations were being started all through it.</summary>
    public bool IsFull { get; private set; }

    /// <summary>
    /// Whether they were still being started when its gauges were read. Agents read theirs at different moments, and the last to do so
    /// may have begun to wind down.
    /// </summary>
    public bool EndsUnderLoad => _isAnyUnderLoad && !_hasAnyJustEnded && Second >= 0;

    public void Add(IntervalSnapshot snapshot)
    {
        Length = Math.Max(Length, Math.Clamp(snapshot.ElapsedSeconds - Second, 0, 1));
        IsFull |= (snapshot.StartsEndedAt ?? snapshot.ElapsedSeconds) >= Second + 1 - Slack;
        _isAnyUnderLoad |= snapshot.StartsEndedAt is null;
        Health[snapshot.Agent] = snapshot.Health;

        // Shards each scrape the same endpoints, so one reading stands for all.
        Backend = Backend?.Gauges.Count >= (snapshot.Backend?.Gauges.Count ?? 0) ? Backend : snapshot.Backend;
        foreach (var operation in snapshot.Operations)
        {
            Operations.Add(operation);
        }

        AddLevels(snapshot);
    }

    /// <summary>Adds only the gauges.</summary>
    public void AddLevels(IntervalSnapshot snapshot)
    {
        _hasAnyJustEnded |= snapshot.StartsEndedAt > Second;
        foreach (var (name, level) in snapshot.Gauges)
        {
            Gauges[name] = Gauges.TryGetValue(name, out var others) ? others.Merge(level) : level;
        }
    }

    /// <summary>Once every agent has reported, makes gauges of the backend's figures. A scenario's gauge keeps its name.</summary>
    public void AddWatchedGauges()
    {
        foreach (var level in Backend?.Gauges ?? [])
        {
            if (Gauges.TryAdd(level.GaugeName(), new GaugeLevel(level.Value, level.Value)))
            {
                Watched[level.GaugeName()] = level;
            }
        }
    }
}

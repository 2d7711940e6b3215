using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>What is known of one operation over some stretch of time. Totals add up exactly. Not thread-safe.</summary>
internal sealed class OperationTotals
{
    /// <summary>All that ended, errors and cancelled ones included.</summary>
    public long Count { get; set; }

    /// <summary>Timeouts included.</summary>
    public long Errors { get; set; }

    public long Timeouts { get; set; }

    public long Cancelled { get; set; }

    /// <summary>Errors that the scenario declared, which count as successes.</summary>
    public long Expected { get; set; }

    /// <summary>Of an iteration: starts that were due and never began. They are not in <see cref="Count"/>.</summary>
    public long Dropped { get; set; }

    /// <summary>Of an iteration: the cancelled ones of a scenario that has declared them open-ended.</summary>
    public long OpenEnded { get; set; }

    /// <summary>Of an iteration of the warm-up: the measured time that was filled by those which lasted by choice until the stop.</summary>
    public double SessionNs { get; set; }

    public long BytesSent { get; set; }

    public long BytesReceived { get; set; }

    /// <summary>Successes and timeouts. For a call, without any injected delay.</summary>
    public Histogram? Times { get; set; }

    /// <summary>The successes among them that began before their agent had once been through the operation's code.</summary>
    public Histogram? ColdTimes { get; set; }

    /// <summary>The cut-off ones among them that had to be answered, and that the scenario left behind rather than the plan.</summary>
    public Histogram? AbandonedTimes { get; set; }

    /// <summary>Other failures.</summary>
    public Histogram? ErrorTimes { get; set; }

    /// <summary>What network faults added to the samples that they touched.</summary>
    public Histogram? InjectedDelays { get; set; }

    /// <summary>The time of the cancelled ones that are in no histogram.</summary>
    public double UntimedNs { get; set; }

    /// <summary>Null unless a sample was slow enough to be a stall.</summary>
    public StallTotals? Stalls { get; set; }

    /// <summary>In a run of several scenarios: the stalls as this one saw them, whatever answers the others got.</summary>
    public StallTotals? OwnStalls { get; set; }

    /// <summary>Of an iteration: whether later ones took longer.</summary>
    public TimeTrend? Trend { get; set; }

    /// <summary>Null unless the operation is a tick.</summary>
    public TickCounts? Ticks { get; set; }

    /// <summary>Of a push: null unless its sequence is tracked.</summary>
    public SequenceCounts? Sequence { get; set; }

    /// <summary>The part of the counts and bytes from before the clock started, and from <c>TearDown</c> and <c>AfterRun</c>.</summary>
    public OperationTotals? OffClock { get; set; }

    /// <summary>A sum per second of the measured time. Thousands of logins in <c>SetUp</c> must not pass for a rate of the run.</summary>
    public double? PerSecond(Func<OperationTotals, long> sum, double seconds) =>
        seconds > 0 ? (sum(this) - (OffClock is null ? 0 : sum(OffClock))) / seconds : null;

    public void Record(in Sample sample, long? nanoseconds)
    {
        Record(sample.Outcome, nanoseconds);
        if (sample.Operation.Kind == OperationKind.Tick)
        {
            Ticks ??= new();
        }

        BytesSent += sample.BytesSent;
        BytesReceived += sample.BytesReceived;
    }

    /// <summary>The time of all samples together, however they ended.</summary>
    public double TotalNs() => (Times?.Sum ?? 0) + (ErrorTimes?.Sum ?? 0) + UntimedNs;

    public long Successes() => Math.Max(0, Count - Errors - Cancelled);

    /// <summary>Of a tick: those that never ran, for whichever cause.</summary>
    public long? TicksSkipped() => Ticks?.Skipped + Ticks?.Held;

    public long TicksDue() => Count + (TicksSkipped() ?? 0);

    public void Add(TickCounts? ticks) => Ticks = (Ticks + ticks) ?? Ticks ?? ticks;

    public void Add(SequenceCounts? sequence) => Sequence = (Sequence + sequence) ?? Sequence ?? sequence;

    /// <param name="outcome">How the operation ended.</param>
    /// <param name="nanoseconds">How long it took, or null for what has no time, such as a push.</param>
    public void Record(Outcome outcome, long? nanoseconds)
    {
        Count += outcome == Outcome.Broke ? 0 : 1;
        switch (outcome)
        {
            case Outcome.Expected:
                Expected++;
                break;
            case Outcome.Timeout:
                Timeouts++;
                Errors++;
                break;
            case Outcome.Error or Outcome.Broke:
                Errors++;
                break;
            case Outcome.Cancelled or Outcome.CutOff:
                Cancelled++;
                break;
        }

        if (nanoseconds is { } time && outcome is not (Outcome.Cancelled or Outcome.Broke))
        {
            (outcome == Outcome.Error ? ErrorTimes ??= new() : Times ??= new()).Record(time);
        }
        else
        {
            UntimedNs += nanoseconds ?? 0;
        }
    }

    public OperationTotals Add(OperationTotals other)
    {
        Count += other.Count;
        Errors += other.Errors;
        Timeouts += other.Timeouts;
        Cancelled += other.Cancelled;
        Expected += other.Expected;
        Dropped += other.Dropped;
        BytesSent += other.BytesSent;
        BytesReceived += other.BytesReceived;
        Times = Histogram.Merge(Times, other.Times);
        ColdTimes = Histogram.Merge(ColdTimes, other.ColdTimes);
        AbandonedTimes = Histogram.Merge(AbandonedTimes, other.AbandonedTimes);
        ErrorTimes = Histogram.Merge(ErrorTimes, other.ErrorTimes);
        InjectedDelays = Histogram.Merge(InjectedDelays, other.InjectedDelays);
        Add(other.Ticks);
        Add(other.Sequence);
        OpenEnded += other.OpenEnded;
        SessionNs += other.SessionNs;
        UntimedNs += other.UntimedNs;
        Stalls = other.Stalls is null ? Stalls : (Stalls ?? new()).Add(other.Stalls);
        OwnStalls = other.OwnStalls is null ? OwnStalls : (OwnStalls ?? new()).Add(other.OwnStalls);
        Trend = other.Trend is null ? Trend : (Trend ?? new()).Add(other.Trend);
        OffClock = other.OffClock is null ? OffClock : (OffClock ?? new()).Add(other.OffClock);
        return this;
    }
}

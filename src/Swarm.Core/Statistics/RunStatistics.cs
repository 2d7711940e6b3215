using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Statistics;

/// <summary>Takes one agent's samples, from any thread. Each thread has histograms of its own, so recording shares no memory.</summary>
internal sealed class RunStatistics(RunClock clock, IReadOnlyList<string> scenarios)
{
    [ThreadStatic]
    private static ThreadStatistics? _lastUsed;

    private readonly ConcurrentDictionary<Thread, ThreadStatistics> _threads = new();
    private readonly OperationTable _table = new();
    private readonly SilenceWatch?[] _silences = new SilenceWatch[OperationTable.MaxRows];
    private readonly SilenceWatch?[] _ownSilences = new SilenceWatch[scenarios.Count > 1 ? scenarios.Count * OperationTable.MaxRows : 0];

    /// <summary>Says when a scenario, by its index in the plan, stopped starting iterations: a timestamp, or the last there is.</summary>
    public Func<int, long> LoadEndOf { get; set; } = static _ => long.MaxValue;

    private ThreadStatistics Current => _lastUsed is { } mine && mine.Owner == this ? mine : _lastUsed = _threads.GetOrAdd(
        Thread.CurrentThread, static (_, self) => self.NewThread(), this);

    /// <param name="scenario">Its index in the plan.</param>
    /// <param name="sample">What ended.</param>
    /// <param name="isOffClock">Whether it lies outside the time that rates are divided by.</param>
    /// <param name="isMostlyPause">Whether it is an iteration that took its time by choice, which is no stall.</param>
    public void Record(int scenario, in Sample sample, bool isOffClock = false, bool isMostlyPause = false)
    {
        var row = _table.Resolve(sample.Operation);
        var thread = Current;
        using var entered = thread.Enter();
        var totals = thread.Totals(PartOf(scenario, sample.Start), row);
        totals.Record(
            sample,
            row.Kind == OperationKind.Push ? null : clock.ToNanoseconds(sample.End - sample.Start - sample.InjectedDelay));
        if (isOffClock)
        {
            (totals.OffClock ??= new()).Record(sample, nanoseconds: null);
        }
        else if (row.Kind is not (OperationKind.Push or OperationKind.Tick or OperationKind.Update))
        {
            var waitingSince = isMostlyPause ? sample.End : sample.Start + sample.InjectedDelay;
            WatchForStall(thread, scenario, row, waitingSince, sample.End, sample.Outcome);
        }

        if (row.Kind == OperationKind.Iteration && sample.Outcome is Outcome.Ok or Outcome.Timeout)
        {
            (totals.Trend ??= new()).Record(
                clock.ElapsedAt(sample.Start).TotalSeconds, clock.ToNanoseconds(sample.End - sample.Start) / 1e9);
        }

        if (sample.InjectedDelay > 0)
        {
            (totals.InjectedDelays ??= new()).Record(clock.ToNanoseconds(sample.InjectedDelay));
        }
    }

    /// <summary><see cref="Record"/> for a success on the clock that has nothing but its time.</summary>
    public void RecordSuccess(int scenario, Operation operation, long start, long end)
    {
        var row = _table.Resolve(operation);
        var thread = Current;
        using var entered = thread.Enter();
        thread.Totals(PartOf(scenario, start), row).Record(Outcome.Ok, clock.ToNanoseconds(end - start));
        WatchForStall(thread, scenario, row, start, end, Outcome.Ok);
    }

    /// <summary>Records a time that a scenario has just finished measuring itself.</summary>
    public void RecordTiming(int scenario, Operation operation, TimeSpan elapsed)
    {
        var (row, thread, now) = (_table.Resolve(operation), Current, clock.Now);
        using var entered = thread.Enter();
        thread.Totals(PartOf(scenario, now), row).Record(Outcome.Ok, (long)elapsed.TotalNanoseconds);
        if (clock.HasStarted)
        {
            WatchForStall(thread, scenario, row, now - clock.ToTicks(elapsed), now, Outcome.Ok);
        }
    }

    /// <summary>Changes an operation's totals in some way that no sample does.</summary>
    public void Update<TState>(int scenario, Operation operation, long timestamp, TState state, Action<OperationTotals, TState> update)
    {
        var row = _table.Resolve(operation);
        var thread = Current;
        using var entered = thread.Enter();
        update(thread.Totals(PartOf(scenario, timestamp), row), state);
    }

    /// <summary>Gives an operation a row among the measured figures, even during the warm-up, without counting anything.</summary>
    public void Declare(int scenario, Operation operation)
    {
        var row = _table.Resolve(operation);
        var thread = Current;
        using var entered = thread.Enter();
        thread.Totals(scenario * 2, row);
    }

    public void RecordSchedulerDelay(long delay)
    {
        var thread = Current;
        using var entered = thread.Enter();
        thread.SchedulerDelay.Record(clock.ToNanoseconds(delay));
    }

    public void RecordLateness(long lateness)
    {
        var thread = Current;
        using var entered = thread.Enter();
        thread.Lateness.Record(clock.ToNanoseconds(lateness));
    }

    /// <summary>Takes all that was recorded since the last call, with operations in order of first use.</summary>
    public (IReadOnlyList<OperationInterval> Operations, Histogram SchedulerDelay, Histogram Lateness) Take()
    {
        var merged = new Dictionary<(int Part, OperationTable.Row Row), OperationTotals>();
        var (schedulerDelay, lateness) = (new Histogram(), new Histogram());
        foreach (var thread in _threads.Values)
        {
            if (!thread.Thread.IsAlive)
            {
                _threads.TryRemove(thread.Thread, out _);
            }

            var taken = thread.Take();
            schedulerDelay.Add(taken.SchedulerDelay);
            lateness.Add(taken.Lateness);
            foreach (var (part, row, totals) in taken.Cells)
            {
                merged[(part, row)] = merged.TryGetValue((part, row), out var sum) ? sum.Add(totals) : totals;
            }
        }

        var operations = merged.OrderBy(cell => cell.Key.Row.Id).Select(cell =>
            new OperationInterval(scenarios[cell.Key.Part / 2], cell.Key.Row.Kind, cell.Key.Row.Name, cell.Key.Part % 2 == 1, cell.Value));
        return ([.. operations], schedulerDelay, lateness);
    }

    private void WatchForStall(ThreadStatistics thread, int scenario, OperationTable.Row row, long start, long end, Outcome outcome)
    {
        if (start < Watch(ref _silences[row.Id], isOwn: false).FirstEnd && outcome == Outcome.Ok)
        {
            (thread.Totals(PartOf(scenario, start), row).ColdTimes ??= new()).Record(clock.ToNanoseconds(end - start));
        }

        if (_ownSilences.Length > 0)
        {
            Watch(ref _ownSilences[(scenario * OperationTable.MaxRows) + row.Id], isOwn: true);
        }

        SilenceWatch Watch(ref SilenceWatch? slot, bool isOwn)
        {
            var silence = slot ?? Interlocked.CompareExchange(ref slot, new SilenceWatch(clock, end), null) ?? slot;
            if (!silence.TryNoteQuick(start, end, outcome) && outcome is not (Outcome.Cancelled or Outcome.Broke) && end > clock.WarmupEnd)
            {
                // A stall that began in the warm-up holds up the measured time all the same.
                var measuredFrom = Math.Max(start, clock.WarmupEnd);
                var totals = thread.Totals(PartOf(scenario, measuredFrom), row);
                var stalls = isOwn ? totals.OwnStalls ??= new() : totals.Stalls ??= new();
                silence.NoteSlow(stalls, measuredFrom, end, LoadEndOf(scenario), outcome);
            }

            return silence;
        }
    }

    // Two parts to a scenario: what is measured, and its warm-up.
    private ThreadStatistics NewThread() => new(this, scenarios.Count * 2);

    private int PartOf(int scenario, long start) => (scenario * 2) + (clock.IsWarmup(start) ? 1 : 0);
}

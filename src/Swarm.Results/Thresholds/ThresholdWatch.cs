using System.Globalization;

namespace Swarm.Results;

/// <summary>Follows one threshold through a run.</summary>
internal sealed class ThresholdWatch(Threshold threshold, int firstSecond)
{
    // A percentile or a share of fewer samples is too unsteady to stop a run for.
    private const int SamplesToAbort = 100;

    private readonly SlowSamples? _slow = threshold is { IsTime: true, IsUpperBound: true } ? new(threshold) : null;
    private WhatMoved? _movedAtBreak;

    public Threshold Threshold { get; } = threshold;

    public WindowWatch? Windows { get; private init; } =
        threshold.WindowSeconds is { } seconds ? new WindowWatch(threshold, seconds, firstSecond) : null;

    /// <summary>The watch of a name that matches this one's <c>*</c>, from the moment at which that name is first measured.</summary>
    public ThresholdWatch ForMatch(string name)
    {
        var match = Threshold with { Subject = name, IsMatch = true };
        return new ThresholdWatch(match, firstSecond) { Windows = Windows?.ForMatch(match) };
    }

    /// <summary>Takes the run's seconds, in order.</summary>
    public void Add(SecondTotals second)
    {
        Windows?.Add(second);
        _slow?.Add(second);
    }

    /// <summary>Whether it is broken in a way that waiting is unlikely to mend. A count that must be reached may yet be.</summary>
    public bool IsBrokenAlready(RunTotals run)
    {
        if (Windows is not null)
        {
            return Windows.BrokenWindows > 0;
        }

        var isSettled = Threshold.IsOnGauge
            ? Threshold.Figure == (Threshold.IsUpperBound ? Figure.Max : Figure.Min)
            : Threshold.IsUpperBound
                && (Threshold.Figure == Figure.Max || Threshold.Unit is "" or "B" || Find(run)?.Count >= SamplesToAbort);
        return isSettled && Observe(run) is { } value && !Threshold.Holds(value);
    }

    /// <summary>
    /// Keeps what had moved when the limit broke. A figure over the whole run may recover, and then its next break is the one that counts.
    /// </summary>
    public void NoteIfBroken(RunTotals run, WhatMoved moved)
    {
        // A sum that must be reached is short of its limit from the start, so it breaks at no one moment.
        var hasMoment = Windows is not null || Threshold.IsUpperBound || !Threshold.IsSum;
        _movedAtBreak = hasMoment && Observe(run) is { } value && !Threshold.Holds(value) ? _movedAtBreak ?? moved : null;
    }

    public ThresholdResult Judge(RunTotals run)
    {
        var observed = Observe(run);
        return new ThresholdResult
        {
            Expression = Threshold.Expression,
            Subject = Threshold.Subject,
            Status = observed is not { } value ? ThresholdStatus.NoData
                : Threshold.Holds(value) ? ThresholdStatus.Held
                : ThresholdStatus.Broken,
            Unit = Threshold.Unit,
            Limit = Threshold.Limit,
            Observed = observed,
            Detail = observed is null ? ExplainNoData(run) : Describe(observed.Value, run) + DescribeWindows(),
            Slow = _slow,
            Breaches = [.. Windows?.Breaches ?? []],
            Moved = observed is { } seen && !Threshold.Holds(seen) && _movedAtBreak is { Series.Count: > 0 } ? _movedAtBreak : null,
        };
    }

    public OperationTotals? Find(RunTotals run) => run.Operations.Find(Threshold.Subject, Threshold.Scenario);

    private double? Observe(RunTotals run) => Threshold.IsOnGauge
        ? run.Gauges.TryGetValue(Threshold.Subject, out var gauge) && Threshold.Fits(gauge)
            ? Windows is null ? Threshold.Measure(gauge) : Windows.Worst
            : null
        : Find(run) is not { } totals ? null
        : Windows is null ? Threshold.Measure(totals, run.Rates.SecondsOf(Threshold.Subject, totals))
        : Windows.Worst;

    // A plain number is in the gauge's own unit.
    private string Describe(double value, RunTotals run) =>
        (Threshold.IsOnGauge && run.Gauges[Threshold.Subject].Watched is { } watched ? Threshold with { Unit = watched.Unit } : Threshold)
        .Describe(value);

    private string DescribeWindows() => Windows switch
    {
        null => "",
        { Breaches: [var first, ..] } => string.Create(
            CultureInfo.InvariantCulture,
            $" in the worst window; it first broke at {first.FromSeconds} s, "
            + $"with {first.Instances:N0} instances, {first.Bots:N0} bots "
            + $"and {first.IterationsPerSecond:#,0.#} iterations a second"),
        _ => " in the worst window",
    };

    private string ExplainNoData(RunTotals run)
    {
        var name = Threshold.Subject;
        var (operation, isGauge) = (Find(run), run.Gauges.ContainsKey(name));
        if (Threshold.IsOnGauge && isGauge && !Threshold.Fits(run.Gauges[name]))
        {
            return run.Gauges[name].Watched is { Unit: not "" and var unit }
                ? $"\"{name}\" is measured in {unit}, and the limit in {Threshold.Unit}"
                : $"\"{name}\" has no unit: limit it with a plain number";
        }

        if (Threshold.IsOnGauge ? isGauge : operation is not null)
        {
            return Threshold.IsTime ? $"\"{name}\" has no timed samples: percentiles cover successes and timeouts"
                : Threshold.IsOfSequence && operation?.Sequence is null
                ? $"the sequence of \"{name}\" is not tracked: call TrackSequence on its subscription"
                : Threshold.IsOfTicks && operation?.Ticks is null ? $"\"{name}\" is not a tick"
                : $"the load did not last long enough to measure \"{name}\"";
        }

        if (operation is not null || isGauge)
        {
            return isGauge ? $"\"{name}\" is a gauge: limit its min, mean, max or last with a plain number"
                : $"\"{name}\" is an operation, so the limit needs a unit, like 100ms";
        }

        var names = Threshold.IsOnGauge ? run.Gauges.Keys : run.Operations.Measured.Select(other => other.Name);
        var isPattern = name.Contains('*', StringComparison.Ordinal);
        return $"nothing {(isPattern ? "that matches" : "named")} \"{name}\" was measured"
            + (Threshold.Scenario is { } scenario ? $" in {scenario}" : "")
            + (NearestName.Find(name, names.Where(other => other != name)) is { } nearest ? $"; the nearest name is \"{nearest}\"" : "")
            + (Threshold.Figure is Figure.Count or Figure.Rate && !isPattern
                ? $"; a counter starts at 0 if SetUp calls swarm.Metrics.DeclareCounter(\"{name}\")"
                : "");
    }
}

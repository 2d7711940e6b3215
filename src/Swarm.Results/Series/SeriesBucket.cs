namespace Swarm.Results;

/// <summary>One point of the time series, with the histograms that let it merge with its neighbour.</summary>
internal sealed class SeriesBucket
{
    private readonly Dictionary<(OperationKind Kind, string Name), Row> _operations;
    private readonly Dictionary<string, double> _gauges;
    private SeriesHealth _health;
    private PackedHistogram _schedulerDelay;
    private PackedHistogram _lateness;
    private double _seconds;
    private long _dropped;
    private SeriesPoint? _point;

    public SeriesBucket(SecondTotals second, Func<OperationKind, string, bool> follows, Func<string, bool> followsGauge)
    {
        Second = second.Second;
        _seconds = second.Length;
        _dropped = second.Operations.All.Sum(operation => operation.Totals.Dropped);
        _gauges = second.Gauges.Where(gauge => second.Watched.ContainsKey(gauge.Key) || followsGauge(gauge.Key))
            .ToDictionary(gauge => gauge.Key, gauge => gauge.Value.Value);
        _operations = OperationSet.Together(second.Operations.All.Where(operation => follows(operation.Kind, operation.Name))).ToDictionary(
            operation => (operation.Kind, operation.Name),
            operation => new Row(
                operation.Totals.Count,
                operation.Totals.Errors,
                operation.Totals.Cancelled,
                operation.Totals.BytesSent + operation.Totals.BytesReceived,
                (operation.Totals.Times ?? new()).Pack()));
        _health = new SeriesHealth(
            second.Health.Values.Max(agent => agent.Cpu),
            second.Health.Values.Max(agent => agent.GcPauseMs),
            second.Health.Values.Max(agent => agent.MemoryBytes),
            null,
            null);
        _schedulerDelay = second.Health.Values.Select(agent => agent.SchedulerDelay).MaxBy(delay => delay.PercentileMs(99) ?? -1)!.Pack();
        _lateness = second.Health.Values.Select(agent => agent.Lateness).MaxBy(delay => delay.PercentileMs(99) ?? -1)!.Pack();
    }

    public int Second { get; }

    public SeriesPoint Point => _point ??= new SeriesPoint(
        Second,
        _seconds,
        new Dictionary<string, double>(_gauges).AsReadOnly(),
        [.. _operations.Select(operation => operation.Value.ToResult(operation.Key.Kind, operation.Key.Name))],
        _dropped,
        _health with { SchedulerDelayP99Ms = Merge(_schedulerDelay).PercentileMs(99), LatenessP99Ms = Merge(_lateness).PercentileMs(99) });

    public SeriesBucket Add(SeriesBucket next)
    {
        _health = new SeriesHealth(
            ((_health.Cpu * _seconds) + (next._health.Cpu * next._seconds)) / Math.Max(_seconds + next._seconds, double.Epsilon),
            _health.GcPauseMs + next._health.GcPauseMs,
            Math.Max(_health.MemoryBytes, next._health.MemoryBytes),
            null,
            null);
        _schedulerDelay = Merge(_schedulerDelay, next._schedulerDelay).Pack();
        _lateness = Merge(_lateness, next._lateness).Pack();
        _seconds += next._seconds;
        _dropped += next._dropped;
        _point = null;
        foreach (var (name, level) in next._gauges)
        {
            _gauges[name] = Math.Max(level, _gauges.GetValueOrDefault(name, level));
        }

        foreach (var (key, row) in next._operations)
        {
            _operations[key] = !_operations.TryGetValue(key, out var sum) ? row
                : new Row(
                    sum.Count + row.Count,
                    sum.Errors + row.Errors,
                    sum.Cancelled + row.Cancelled,
                    sum.Bytes + row.Bytes,
                    Merge(sum.Times, row.Times).Pack());
        }

        return this;
    }

    private static Histogram Merge(params ReadOnlySpan<PackedHistogram> parts)
    {
        var merged = new Histogram();
        foreach (var part in parts)
        {
            merged.Add(part);
        }

        return merged;
    }

    private sealed record Row(long Count, long Errors, long Cancelled, long Bytes, PackedHistogram Times)
    {
        public SeriesOperation ToResult(OperationKind kind, string name)
        {
            var times = Merge(Times);
            return new SeriesOperation(
                kind, name, Count, Errors, Bytes, times.PercentileMs(50), times.PercentileMs(90), times.PercentileMs(99), times.MaxMs)
            {
                Cancelled = Cancelled,
            };
        }
    }
}

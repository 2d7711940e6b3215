using System.Diagnostics.Metrics;
using OpenTelemetry.Metrics;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>
/// A run's figures as OpenTelemetry instruments. They are fed once a second, so bots pay nothing for them, they cover a whole cluster,
/// and their counts are those of <c>result.json</c>. No tag names a bot or a connection.
/// </summary>
internal sealed class MetricInstruments : IDisposable
{
    public const string MeterName = "Swarm";

    // The engine bounds the names. This is only above that bound, where the SDK's own is below it.
    private const int MaxSeries = 10_000;

    private static readonly double[] SecondsBuckets =
        [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 10, 30, 60, 300];

    private readonly (Counter<long> Counter, Func<OperationResult, long> Amount)[] _counters;
    private readonly Counter<long> _dropped;
    private readonly Histogram<double> _duration;
    private volatile RunSecond? _latest;

    public MetricInstruments()
    {
        _counters =
        [
            Count("swarm.operations", "{operation}", "Operations that ended, errors included.", row => row.Count),
            Count("swarm.operation.errors", "{operation}", "Operations that failed or timed out.", row => row.Errors),
            Count("swarm.operation.sent", "By", "Bytes sent.", row => row.BytesSent),
            Count("swarm.operation.received", "By", "Bytes received.", row => row.BytesReceived),
        ];
        _dropped = Meter.CreateCounter<long>("swarm.starts.dropped", "{iteration}", "Starts that were due and never began.");
        var buckets = new InstrumentAdvice<double> { HistogramBucketBoundaries = SecondsBuckets };
        _duration = Meter.CreateHistogram("swarm.operation.duration", "s", "Successes and timeouts.", tags: null, buckets);
        Meter.CreateObservableGauge("swarm.gauge", Levels, null, "Instances, bots and the scenario's own gauges, over all agents.");
        ObserveAgents("swarm.agent.cpu", "1", "The share of its cores that an agent uses.", health => health.Cpu);
        ObserveAgents("swarm.agent.memory", "By", "An agent's memory.", health => health.MemoryBytes);
        ObserveAgents("swarm.agent.scheduler_delay", "s", "The last second's p99.", health => Seconds(health.SchedulerDelayP99Ms));
        ObserveAgents("swarm.agent.lateness", "s", "The last second's p99 of late starts.", health => Seconds(health.LatenessP99Ms));
    }

    public Meter Meter { get; } = new(MeterName);

    /// <summary>Makes a provider hear these instruments, and not those of another run in this process.</summary>
    public MeterProviderBuilder AddTo(MeterProviderBuilder builder) => builder.AddMeter(MeterName).AddView(instrument =>
        instrument.Meter == Meter ? new MetricStreamConfiguration { CardinalityLimit = MaxSeries } : MetricStreamConfiguration.Drop);

    public void Add(RunSecond second)
    {
        _latest = second;
        foreach (var scenario in second.Scenarios)
        {
            foreach (var operation in scenario.Operations)
            {
                Add(scenario, operation);
            }
        }
    }

    public void Dispose() => Meter.Dispose();

    private static double Seconds(double? milliseconds) => (milliseconds ?? 0) / 1000;

    private static KeyValuePair<string, object?> Tag(string name, string value) => new(name, value);

    private void Add(ScenarioSecond scenario, OperationResult operation)
    {
        ReadOnlySpan<KeyValuePair<string, object?>> tags =
        [
            new("swarm.kind", ResultWords.Of(operation.Kind)),
            new("swarm.operation", operation.Name),
            new("swarm.phase", scenario.IsWarmup ? "warmup" : "measured"),
            new("swarm.scenario", scenario.Name),
        ];
        foreach (var (counter, amount) in _counters)
        {
            counter.Add(amount(operation), tags);
        }

        if (operation.Kind == OperationKind.Iteration)
        {
            _dropped.Add(scenario.Iterations.Dropped, tags);
        }

        // An instrument takes samples one by one: it has no way to add a count to a bucket.
        foreach (var (nanoseconds, count) in operation.Times?.Buckets() ?? [])
        {
            for (var sample = 0L; sample < count; sample++)
            {
                _duration.Record(nanoseconds / 1e9, tags);
            }
        }
    }

    private (Counter<long>, Func<OperationResult, long>) Count(
        string name, string unit, string description, Func<OperationResult, long> amount) =>
        (Meter.CreateCounter<long>(name, unit, description), amount);

    private IEnumerable<Measurement<double>> Levels() =>
        _latest?.Gauges.Select(gauge => new Measurement<double>(gauge.Value, Tag("swarm.name", gauge.Key))) ?? [];

    private void ObserveAgents(string name, string unit, string description, Func<SeriesHealth, double> read) =>
        Meter.CreateObservableGauge(
            name,
            () => _latest?.Health.Select(agent => new Measurement<double>(read(agent.Value), Tag("swarm.agent", agent.Key))) ?? [],
            unit,
            description);
}

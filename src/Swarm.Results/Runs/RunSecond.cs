namespace Swarm.Results;

/// <summary>What ended in one second of a run, on all of its agents together. The warm-up is included.</summary>
public sealed class RunSecond
{
    private readonly SecondTotals _totals;
    private readonly RunPlan _plan;

    // The figures are worked out when they are read, so that their cost falls on the output's thread.
    internal RunSecond(SecondTotals totals, RunPlan plan) => (_totals, _plan) = (totals, plan);

    /// <summary>Where it begins on the run's clock; -1 for what comes before that starts, such as logins in <c>SetUp</c>.</summary>
    public int Second => _totals.Second;

    /// <summary>Its length: 1, or less for a run's last. Before the clock starts it is 0, and so are the rates.</summary>
    public double Seconds => Second < 0 ? 0 : _totals.Length;

    /// <summary>Of all scenarios but supporting ones.</summary>
    public IterationCounts Iterations =>
        field ??= IterationsIn(_totals.Operations.All.Where(operation => !_plan.IsSupporting(operation.Scenario)));

    /// <summary>Of all scenarios together. An operation of which nothing ended has no row.</summary>
    public IReadOnlyList<OperationResult> Operations => field ??= RowsOf(_totals.Operations.All);

    /// <summary>The same figures by scenario, with what began during the warm-up kept apart.</summary>
    public IReadOnlyList<ScenarioSecond> Scenarios => field ??=
    [
        .. _totals.Operations.All.GroupBy(operation => (operation.Scenario, operation.IsWarmup))
            .Select(part => new ScenarioSecond(part.Key.Scenario, part.Key.IsWarmup, IterationsIn(part), RowsOf(part))),
    ];

    /// <summary>Each gauge's level at the end of the second: those of <see cref="GaugeNames"/>, and the scenarios' own.</summary>
    public IReadOnlyDictionary<string, double> Gauges =>
        field ??= _totals.Gauges.ToDictionary(gauge => gauge.Key, gauge => gauge.Value.Value).AsReadOnly();

    /// <summary>Swarm's own health, by agent.</summary>
    public IReadOnlyDictionary<string, SeriesHealth> Health =>
        field ??= _totals.Health.ToDictionary(agent => agent.Key, agent => HealthOf(agent.Value)).AsReadOnly();

    private static IterationCounts IterationsIn(IEnumerable<OperationInterval> operations) =>
        IterationCounts.Of(OperationSet.Sum(operations.Where(operation => operation.Kind == OperationKind.Iteration)));

    private static SeriesHealth HealthOf(HealthSample sample) =>
        new(sample.Cpu, sample.GcPauseMs, sample.MemoryBytes, sample.SchedulerDelay.PercentileMs(99), sample.Lateness.PercentileMs(99));

    private IReadOnlyList<OperationResult> RowsOf(IEnumerable<OperationInterval> operations) =>
    [
        .. OperationSet.Together(operations).OrderBy(row => row.Kind)
            .Select(row => OperationResult.From(row.Kind, row.Name, row.Totals, Seconds)),
    ];
}

/// <summary>One scenario's part of a <see cref="RunSecond"/>.</summary>
/// <param name="Name">The scenario's.</param>
/// <param name="IsWarmup">Whether all this began during the warm-up, and so is left out of the run's result.</param>
/// <param name="Iterations">How its iterations ended.</param>
/// <param name="Operations">What ended.</param>
public sealed record ScenarioSecond(string Name, bool IsWarmup, IterationCounts Iterations, IReadOnlyList<OperationResult> Operations);

using System.Globalization;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Unicode;
using Swarm.Results;

namespace Swarm.Reports.Html;

/// <summary>The data that the page draws: a result, cut down so that the page stays under 10 MB whatever the run did.</summary>
internal sealed class ReportView
{
    // This encoder escapes < > and &, so the text is safe inside a script element.
    private static readonly JsonSerializerOptions Json = new(ResultJson.Compact)
    {
        Encoder = JavaScriptEncoder.Create(UnicodeRanges.All),
        Converters = { new DistributionConverter() },
    };

    /// <param name="result">What to show.</param>
    /// <param name="isLive">Whether the run goes on. An incomplete result of a run that does not was cut short.</param>
    public ReportView(RunResult result, bool isLive = false)
    {
        var rows = new SizeBudget(3_500_000, Json);
        var groups = new SizeBudget(1_500_000, Json);
        var stories = new SizeBudget(2_000_000, Json);
        State = result.IsComplete ? "complete" : isLive ? "live" : "cutShort";
        Title = PlanFacts.Title(result.Plan);
        Seed = result.Seed.ToString(CultureInfo.InvariantCulture);
        WarmupSeconds = result.Plan.Warmup.TotalSeconds;
        Plan = PlanFacts.Of(result.Plan);
        Limits = [.. LimitsOf(result.Plan)];
        Loads =
        [
            .. result.Plan.Scenarios.Where(scenario => !scenario.IsSupporting)
                .Select(scenario => new LoadName(scenario.Load.Share is null ? scenario.Name : null, scenario.Load.HasDueTimes)).Distinct(),
        ];
        Totals = new OperationSums(result.Operations);
        WarmupTotals = new OperationSums(result.Warmup?.Operations ?? []);
        Series = new SeriesTable(result.Series, result.Gauges);
        Result = result with
        {
            Operations = Busiest(result.Operations, rows),
            Scenarios = [.. result.Scenarios.Select(part => part with { Operations = Busiest(part.Operations, rows) })],
            Warmup = result.Warmup is { } warmup ? warmup with { Operations = Busiest(warmup.Operations, rows) } : null,
            Failures = [.. result.Failures.Where(group => groups.Admits(group with { Cases = [] })).Select(group => Told(group, stories))],
            Series = [],
        };
        Omitted = new OmittedCounts(rows.Refused, groups.Refused, stories.Refused);
    }

    public string State { get; }

    public string Title { get; }

    /// <summary>As text, since a JavaScript number would round it.</summary>
    public string Seed { get; }

    public RunFacts Facts { get; init; } = new();

    public double WarmupSeconds { get; }

    public IReadOnlyList<PlanFact> Plan { get; }

    /// <summary>What ends the run, or its iterations, early.</summary>
    public IReadOnlyList<PlanFact> Limits { get; }

    /// <summary>One for each scenario, or for a whole mix by weight; supporting scenarios aside.</summary>
    public IReadOnlyList<LoadName> Loads { get; }

    public OperationSums Totals { get; }

    public OperationSums WarmupTotals { get; }

    public SeriesTable Series { get; }

    public RunResult Result { get; }

    public OmittedCounts Omitted { get; }

    public void WriteJson(Stream output) => JsonSerializer.Serialize(output, this, Json);

    private static IEnumerable<PlanFact> LimitsOf(RunPlan plan)
    {
        yield return new PlanFact("Grace", Figures.Duration(plan.Grace));
        if (plan.MaxErrors is { } most)
        {
            yield return new PlanFact("Stops at", Figures.Count(most, "error"));
        }

        if (plan.AbortOnBreach)
        {
            yield return new PlanFact("Stops when", "a threshold breaks");
        }
    }

    private static OperationResult[] Busiest(IReadOnlyList<OperationResult> operations, SizeBudget budget)
    {
        var kept = operations.OrderByDescending(row => row.Errors > 0).ThenByDescending(row => row.Count).Where(budget.Admits).ToHashSet();
        return [.. operations.Where(kept.Contains)];
    }

    private static FailureGroup Told(FailureGroup group, SizeBudget budget) => group with { Cases = [.. group.Cases.Where(budget.Admits)] };

    /// <summary>A load and what it counts. A mix by weight has no one scenario.</summary>
    internal sealed record LoadName(string? Scenario, bool IsRate);

    /// <summary>How many operations, failure groups and stories did not fit.</summary>
    internal sealed record OmittedCounts(int Rows, int Failures, int Stories);

    /// <summary>Sums over all operations, those that did not fit included.</summary>
    internal sealed class OperationSums(IReadOnlyList<OperationResult> operations)
    {
        public long Calls => OfCalls.Sum(call => call.Count);

        public long CallErrors => OfCalls.Sum(call => call.Errors);

        public double CallsPerSecond => OfCalls.Sum(call => call.PerSecond);

        public OperationResult? SlowestCall => OfCalls.Where(call => call.P99Ms is not null).MaxBy(call => call.P99Ms);

        public long BytesSent => operations.Sum(row => row.BytesSent);

        public long BytesReceived => operations.Sum(row => row.BytesReceived);

        private IEnumerable<OperationResult> OfCalls => operations.Where(row => row.Kind == OperationKind.Call);
    }
}

namespace Swarm.Results;

/// <summary>Makes a result from a run's totals. The result shares nothing with them, so the run may go on.</summary>
internal sealed class ResultBuilder(
    RunPlan plan,
    RunTotals totals,
    IReadOnlyList<AgentRecord> agents,
    IReadOnlyList<ThresholdWatch> watches,
    IReadOnlyList<Notice> reported)
{
    public RunResult Build()
    {
        var judgement = VerdictRules.Judge(plan, totals, agents, watches.Select(watch => (watch.Threshold, watch.Judge(totals))), reported);
        var whole = Part("", totals.Operations.Measured, totals.Rates.SecondsOf, includeSupporting: false);
        List<LoadFacts> loads = [.. agents.SelectMany(agent => agent.Latest?.Loads ?? [])];
        return new RunResult
        {
            Seed = plan.Seed,
            Verdict = judgement.Verdict,
            Reasons = [.. judgement.Reasons],
            Warnings = [.. judgement.Warnings],
            Iterations = whole.Iterations,
            Operations = whole.Operations,
            Thresholds = [.. judgement.Thresholds],
            Failures = [.. judgement.Failures],
            Properties = PropertyResult.Sum(agents.SelectMany(agent => agent.Latest?.Properties ?? [])),
            Moves = MoveResult.Sum(agents.SelectMany(agent => agent.Latest?.Moves ?? [])),
            Scenarios = plan.Scenarios.Count == 1 ? [] : [.. plan.Scenarios.Select(Apart)],
            Warmup = plan.Warmup == TimeSpan.Zero ? null
                : Part(
                    "warm-up",
                    totals.Operations.All.Where(operation => operation.IsWarmup),
                    (_, _) => plan.Warmup.TotalSeconds,
                    includeSupporting: false),
            Gauges = [.. totals.Gauges.OrderBy(gauge => gauge.Key, StringComparer.Ordinal)
                .Select(gauge => GaugeResult.Of(gauge.Key, gauge.Value))],
            Backlogs =
            [
                .. plan.Scenarios.Where(scenario => scenario.Load.Iterations > 1).Select(Backlog),
                .. BacklogGauges.Read(totals.Gauges, totals.MeasuredSeconds),
            ],
            Health = [.. agents.Select(agent => agent.Health)],
            ElapsedSeconds = agents.Max(agent => agent.Latest?.ElapsedSeconds ?? 0),
            MeasuredSeconds = totals.MeasuredSeconds,
            QueueGrowth = totals.Rates.QueueGrowth,
            Plan = plan,
            SetUps = (loads.Sum(load => load.PeakReached), loads.Sum(load => load.PeakAsked)),
        };
    }

    private PartResult Apart(ScenarioPlan scenario) => Part(
        scenario.Name,
        totals.Operations.Measured.Where(operation => operation.Scenario == scenario.Name),
        totals.Rates.SecondsOf,
        includeSupporting: true);

    private PartResult Part(
        string name, IEnumerable<OperationInterval> source, Func<string, OperationTotals, double> secondsOf, bool includeSupporting)
    {
        var operations = source.ToList();
        var iterations = OperationSet.Sum(operations.Where(operation => operation.Kind == OperationKind.Iteration
            && (includeSupporting || !plan.IsSupporting(operation.Scenario))));
        return new PartResult(
            name,
            IterationCounts.Of(iterations),
            [
                .. OperationSet.Together(operations)
                    .OrderBy(row => row.Kind)
                    .Select(row => OperationResult.From(row.Kind, row.Name, row.Totals, secondsOf(row.Name, row.Totals))),
            ]);
    }

    private BacklogResult Backlog(ScenarioPlan scenario)
    {
        var total = new Portion(scenario.Load.Share, Shard.Whole).CountBelow(scenario.Load.Iterations ?? 0);
        var ended = totals.IterationsOf(operation => operation.Scenario == scenario.Name && !operation.IsWarmup);
        var finished = ended.Count - ended.Cancelled;
        var running = (long)Math.Clamp(totals.Gauges.GetValueOrDefault(GaugeNames.Running)?.Last ?? 0, 0, Math.Max(0, total - ended.Count));
        var perSecond = totals.MeasuredSeconds > 0 ? finished / totals.MeasuredSeconds : 0;
        return new BacklogResult(
            scenario.Name,
            total,
            finished,
            running,
            Waiting: Math.Max(0, total - ended.Count - running),
            Stuck: ended.Cancelled,
            perSecond * 60,
            perSecond > 0 ? Math.Max(0, total - finished) / perSecond : null);
    }
}

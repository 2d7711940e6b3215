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
        var thresholds = watches.Select(watch => (watch.Threshold, Result: watch.Judge(totals))).ToList();
        var allowance = new FailureAllowance(totals, thresholds);
        List<FailureGroup> failures =
        [
            .. totals.Failures.All
                .Select(failure => failure with { Allowed = allowance.Allows(failure) })
                .OrderByDescending(failure => failure.Count),
        ];

        var health = new HealthJudge(plan, agents);
        var findings = new Findings(plan, totals);
        List<Notice> notices =
        [
            .. reported,
            .. health.Judge(),
            .. thresholds.Select(judged => health.Explain(judged.Threshold, judged.Result, totals)).OfType<Notice>(),
            .. Findings.OfThresholds(thresholds.Select(judged => judged.Result)),
            .. Findings.OfFailures(failures),
            .. new LoadMadeRule(plan, totals, agents).Judge(),
            .. findings.OfIterations(),
            .. findings.OfStalls(),
            .. findings.OfNames(),
        ];

        var whole = Part("", totals.Operations.Measured, totals.MeasuredSeconds, includeSupporting: false);
        return new RunResult
        {
            Seed = plan.Seed,
            Verdict = notices.Select(notice => VerdictOf(notice.Kind)).DefaultIfEmpty(Verdict.Passed).Max(),
            Reasons =
            [
                .. notices
                    .Where(notice => notice.Kind != NoticeKind.Warning)
                    .OrderByDescending(notice => notice.Kind)
                    .Select(notice => notice.Text),
            ],
            Warnings = [.. notices.Where(notice => notice.Kind == NoticeKind.Warning).Select(notice => notice.Text)],
            Iterations = whole.Iterations,
            Operations = whole.Operations,
            Thresholds = [.. thresholds.Select(judged => judged.Result)],
            Failures = [.. failures],
            Scenarios = plan.Scenarios.Count == 1 ? [] : [.. plan.Scenarios.Select(Apart)],
            Warmup = plan.Warmup == TimeSpan.Zero ? null
                : Part(
                    "warm-up",
                    totals.Operations.All.Where(operation => operation.IsWarmup),
                    plan.Warmup.TotalSeconds,
                    includeSupporting: false),
            Gauges = [.. totals.Gauges.OrderBy(gauge => gauge.Key, StringComparer.Ordinal)
                .Select(gauge => new GaugeResult(
                    gauge.Key, gauge.Value.Min, gauge.Value.Mean, gauge.Value.Max ?? 0, gauge.Value.Last ?? 0))],
            Backlogs =
            [
                .. plan.Scenarios.Where(scenario => scenario.Load.Iterations > 1).Select(Backlog),
                .. BacklogGauges.Read(totals.Gauges, totals.MeasuredSeconds),
            ],
            Health = [.. agents.Select(agent => agent.Health)],
            ElapsedSeconds = agents.Max(agent => agent.Latest?.ElapsedSeconds ?? 0),
            MeasuredSeconds = totals.MeasuredSeconds,
            Plan = plan,
        };
    }

    private static Verdict VerdictOf(NoticeKind kind) => kind switch
    {
        NoticeKind.Interrupted => Verdict.Interrupted,
        NoticeKind.Invalid => Verdict.Invalid,
        NoticeKind.Failed => Verdict.Failed,
        _ => Verdict.Passed,
    };

    private PartResult Apart(ScenarioPlan scenario) => Part(
        scenario.Name,
        totals.Operations.Measured.Where(operation => operation.Scenario == scenario.Name),
        totals.MeasuredSeconds,
        includeSupporting: true);

    private PartResult Part(string name, IEnumerable<OperationInterval> source, double seconds, bool includeSupporting)
    {
        var operations = source.ToList();
        var iterations = OperationSet.Sum(operations.Where(operation => operation.Kind == OperationKind.Iteration
            && (includeSupporting || !plan.Scenarios.Any(scenario => scenario.IsSupporting && scenario.Name == operation.Scenario))));
        return new PartResult(
            name,
            IterationCounts.Of(iterations),
            [
                .. OperationSet.Together(operations)
                    .OrderBy(row => row.Kind)
                    .Select(row => OperationResult.From(row.Kind, row.Name, row.Totals, seconds)),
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

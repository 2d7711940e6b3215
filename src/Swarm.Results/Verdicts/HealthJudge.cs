using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Decides whether Swarm can vouch for a run's figures, and says why not.</summary>
internal sealed class HealthJudge(RunPlan plan, IReadOnlyList<AgentRecord> agents)
{
    private const double LongestLatenessMs = 500;
    private const string Cure = "Lower the load, do less work in the scenario, or add cores or agents.";

    public IEnumerable<Notice> Judge() => agents.SelectMany(Judge);

    /// <summary>Says so if an agent's own queueing is enough to account for a broken time threshold.</summary>
    public Notice? Explain(Threshold threshold, ThresholdResult result, RunTotals run)
    {
        if (result is not { Status: ThresholdStatus.Broken, Observed: { } observed } || !threshold.IsTime || !threshold.IsUpperBound)
        {
            return null;
        }

        // A limit that not even the quickest sample kept was not broken by queueing.
        if (run.Operations.Find(threshold.Subject, threshold.Scenario)?.Times?.MinMs > threshold.Limit)
        {
            return null;
        }

        var kind = run.Operations.Measured.Where(operation => operation.Name == threshold.Subject).Min(operation => operation.Kind);
        var (agent, delay) = agents.Select(agent => (Agent: agent, Delay: OwnDelayMs(agent, threshold, kind))).MaxBy(own => own.Delay);
        return observed - delay > threshold.Limit ? null : new Notice(
            agent.Health.OverloadedSeconds >= 1 ? NoticeKind.Invalid : NoticeKind.Warning,
            $"Work queued inside {Who(agent)} for {Quantities.FormatMilliseconds(delay)}, "
            + $"enough to explain the broken threshold \"{threshold.Expression}\". {Cure}");
    }

    private static double OwnDelayMs(AgentRecord agent, Threshold threshold, OperationKind kind)
    {
        double Of(Histogram delays) => threshold.Figure switch
        {
            Figure.Percentile when threshold.WindowSeconds is null => delays.PercentileMs(threshold.Percentile),
            Figure.Mean when threshold.WindowSeconds is null => delays.MeanMs,
            Figure.Max => delays.MaxMs,
            _ => delays.PercentileMs(99),
        } ?? 0;

        // The clock of a call or a wait stops in the transport, before the scheduler.
        return Of(agent.ThreadDelay)
            + (kind is OperationKind.Call or OperationKind.Connect or OperationKind.Wait ? 0 : Of(agent.SchedulerDelay))
            + (kind is OperationKind.Iteration ? Of(agent.Lateness) : 0);
    }

    private IEnumerable<Notice> Judge(AgentRecord agent)
    {
        var health = agent.Health;
        if (agent.OutOfPorts > 0)
        {
            yield return new Notice(
                NoticeKind.Invalid,
                $"{Who(agent)} ran out of local ports. "
                + "Keep connections open by spawning bots in SetUp, or spread them with --source-address.");
        }

        if (agent.OutOfDescriptors > 0)
        {
            yield return new Notice(
                NoticeKind.Invalid,
                Invariant($"{Who(agent)} ran out of file descriptors{health.DescriptorLimit:' (the limit is '#,0')'}. ")
                + "Raise the limit with ulimit -n, or add agents.");
        }

        var atRate = plan.Scenarios.Any(scenario => scenario.Load.HasDueTimes);
        if (health.WasOverloaded)
        {
            var what = Invariant($"{Who(agent)} was overloaded for {health.OverloadedSeconds:0.#} s ")
                + Invariant($"(CPU up to {health.PeakCpu * 100:0}% of {health.Cores} cores, ")
                + $"{Quantities.FormatMilliseconds(health.ThreadDelayP99Ms ?? 0)} to get a thread at p99, "
                + $"{Quantities.FormatMilliseconds(health.GcPauseMs)} in GC pauses)";
            yield return atRate
                ? new Notice(NoticeKind.Invalid, $"{what}, so the times include its own delay. {Cure}")
                : new Notice(NoticeKind.Warning, $"{what}, so it may have limited the throughput. {Cure}");
        }
        else if (health.LatenessP99Ms is { } lateness and > LongestLatenessMs)
        {
            yield return new Notice(
                NoticeKind.Invalid,
                $"{Who(agent)} started iterations up to {Quantities.FormatMilliseconds(lateness)} late (p99), with "
                + $"{Quantities.FormatMilliseconds(health.GcPauseMs)} in GC pauses. See that nothing else uses its cores, or add agents.");
        }
    }

    private string Who(AgentRecord agent) => agents.Count == 1 ? "Swarm" : $"Agent {agent.Name}";
}

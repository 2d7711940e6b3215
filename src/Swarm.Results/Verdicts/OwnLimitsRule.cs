using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Rule 5: Swarm's own limits and work are never the backend's. Where they reach the figures, the run is invalid.</summary>
internal sealed class OwnLimitsRule(RunPlan plan, RunTotals run, IReadOnlyList<AgentRecord> agents)
{
    private const double LongestLatenessMs = 500;
    private const string Cure = "Lower the load, do less work in the scenario, or add cores or agents.";

    // A server drops a silent client, and timers run out, after a suspension this long. The failures show within a few seconds.
    private const double HarmfulSuspension = 1;
    private const double AftermathSeconds = 3;

    // Even compiled code takes some of this to make a call, so compiling is not why a lower limit broke.
    private const double ShortestColdLimitMs = 1;

    // Probes see only some of Swarm's delays. Those that they miss may reach a tail of the samples, but not this many.
    private const double ShareBeyondDoubt = 0.1;

    public IEnumerable<Notice> Judge(IReadOnlyList<FailureGroup> failures) =>
        agents.SelectMany(agent => Judge(agent).Concat(OfSuspensions(agent, failures)));

    /// <summary>Says so if Swarm itself is enough to account for a broken threshold.</summary>
    public Notice? Explain(Threshold threshold, ThresholdResult result) =>
        result is not { Status: ThresholdStatus.Broken, Observed: { } observed } || threshold.IsOnGauge ? null
        : result.StalledSeconds is { } stalled ? OfStall(threshold, stalled)
        : threshold.Figure == Figure.Lost && threshold.Holds(observed) ? OfSilentTail(threshold)
        : threshold is { IsTime: true, IsUpperBound: true }
            ? OfColdStart(threshold, result.Subject, observed) ?? OfCollections(threshold, result) ?? OfTime(threshold, result, observed)
        : threshold is { IsSum: true, Comparison: ">" or ">=" } ? OfThroughput(threshold, observed)
        : null;

    private Notice? OfStall(Threshold threshold, double stalledSeconds) =>
        agents.MaxBy(agent => agent.SuspendedSeconds) is { SuspendedSeconds: > 0 } agent && agent.SuspendedSeconds >= stalledSeconds / 2
            ? Explaining(threshold, Suspended(agent, agent.SuspendedSeconds))
            : null;

    // The first samples of an operation wait for its code to be compiled. The later ones show the backend alone.
    private Notice? OfColdStart(Threshold threshold, string subject, double observed)
    {
        if (run.Operations.Find(subject, threshold.Scenario) is not { Times: { } times, ColdTimes: { } cold })
        {
            return null;
        }

        var (warm, slowCold) = (times.Count - cold.Count, cold.CountAbove(threshold.Limit));
        var agent = agents.MaxBy(agent => agent.MostCompilingMs)!;
        var holdsWhenWarm = slowCold > 0 && times.CountAbove(threshold.Limit) - slowCold <= ShareAbove(threshold) * warm;
        var slowest = Math.Max(observed, cold.MaxMs ?? 0);

        // With too few later samples to speak for the backend, compiling must also be most of the time.
        var isPlausible = warm > cold.Count || (threshold.Limit >= ShortestColdLimitMs && agent.MostCompilingMs >= slowest / 2);
        return holdsWhenWarm && isPlausible && agent.MostCompilingMs >= slowest - threshold.Limit
            ? Explaining(
                threshold,
                $"The first samples were the slow ones, and {Who(agent)} spent "
                + $"{Figures.Milliseconds(agent.MostCompilingMs)} compiling code",
                "Leave them out with --warmup 1s.")
            : null;
    }

    private Notice? OfCollections(Threshold threshold, ThresholdResult result) =>
        result.Slow is { Collected: > 0 } slow && slow.All - slow.Collected <= ShareAbove(threshold) * CountOf(threshold, result)
            ? Explaining(
                threshold,
                $"The slow samples came while {Who(agents.MaxBy(agent => agent.Health.GcPauseMs)!)} paused for up to "
                + $"{Figures.Milliseconds(slow.CollectionMs)} to collect garbage",
                "Allocate less in the scenario, or spread the bots over more agents.")
            : null;

    private long CountOf(Threshold threshold, ThresholdResult result) =>
        run.Operations.Find(result.Subject, threshold.Scenario)?.Times?.Count ?? 0;

    // A bad second of Swarm's does not excuse a backend that was also slow in the good ones.
    private bool RemainsWithoutSwarm(Threshold threshold, ThresholdResult result) =>
        threshold.Figure is Figure.Percentile or Figure.Max && result.Slow?.Unexplained
            > CountOf(threshold, result) * (ShareBeyondDoubt + (threshold.Figure == Figure.Max ? 0 : 1 - (threshold.Percentile / 100)));

    // The share of samples that may lie above the limit.
    private static double ShareAbove(Threshold threshold) =>
        threshold is { Figure: Figure.Percentile, WindowSeconds: null } ? 1 - (threshold.Percentile / 100) : 0;

    // Updates that Swarm has yet to read when their stream ends look like a server that has fallen silent.
    private Notice? OfSilentTail(Threshold threshold)
    {
        var (agent, delay) = agents
            .Select(agent => (Agent: agent, Ms: Math.Max(
                (agent.ThreadDelay.MaxMs ?? 0) + (agent.SchedulerDelay.MaxMs ?? 0), agent.SuspendedSeconds * 1000)))
            .MaxBy(own => own.Ms);
        return delay > LongestLatenessMs ? Explaining(threshold, Queued(agent, delay)) : null;
    }

    private Notice? OfTime(Threshold threshold, ThresholdResult result, double observed)
    {
        var subject = result.Subject;

        // A limit that not even the quickest sample kept was not broken by queueing.
        var quickest = run.Operations.Find(subject, threshold.Scenario)?.Times?.MinMs ?? 0;
        if (quickest > threshold.Limit || RemainsWithoutSwarm(threshold, result))
        {
            return null;
        }

        var kind = run.Operations.Measured.Where(operation => operation.Name == subject).Min(operation => operation.Kind);
        var (agent, delay) = agents.Select(agent => (Agent: agent, Delay: OwnDelayMs(agent, threshold, kind))).MaxBy(own => own.Delay);
        if (observed - delay > threshold.Limit)
        {
            var (stopped, seconds) = agents.Select(agent => (agent, agent.Suspensions.Max(pause => (double?)pause.Seconds) ?? 0))
                .MaxBy(longest => longest.Item2);
            return seconds * 1000 >= Math.Max(observed - threshold.Limit, observed / 2)
                && seconds > ShareAbove(threshold) * run.MeasuredSeconds
                ? Explaining(threshold, Suspended(stopped, seconds))
                : null;
        }

        // A backend at its very limit is tipped over it by any delay at all, and is still what broke it.
        var queued = Explaining(threshold, Queued(agent, delay));
        var isMostlyOwn = agent.Health.OverloadedSeconds >= 1 || delay >= (observed - quickest) / 2;
        return isMostlyOwn ? queued : queued with { Kind = NoticeKind.Warning };
    }

    // Looping instances go only as fast as Swarm does. The time that Swarm took for itself, they could have spent on the backend.
    private Notice? OfThroughput(Threshold threshold, double observed)
    {
        var isTotal = threshold.WindowSeconds is null && threshold.Unit is "" or "B";
        if (plan.Named.All(scenario => !scenario.Load.GrowsWithSpeed(isTotal)))
        {
            return null;
        }

        var instanceNs = run.IterationsOf(operation => !operation.IsWarmup).TotalNs() + run.IterationsOf(_ => true).SessionNs;
        var backendNs = run.Operations.Measured.Where(row => row.Kind is OperationKind.Call or OperationKind.Connect or OperationKind.Wait)
            .Sum(row => row.Totals.TotalNs());
        var busiest = agents.MaxBy(agent => agent.CoreSeconds)!;
        var stopped = agents.MaxBy(agent => agent.SuspendedSeconds)!;
        var working = Math.Min(agents.Sum(agent => agent.CoreSeconds) * 1e9, instanceNs - backendNs) / instanceNs;
        bool Explains(double share) => share > 0 && observed >= threshold.Limit * (1 - share);
        return agents.FirstOrDefault(agent => agent.Health.WasOverloaded) is { } overloaded
            ? Explaining(threshold, $"{Who(overloaded)} had no CPU to spare")
            : Explains(working) && working >= 0.5
            ? Explaining(threshold, $"{Who(busiest)} and the scenario's own code took {Figures.Percent(working)} of the instances' time")
            : Explains(stopped.SuspendedSeconds / (threshold.WindowSeconds ?? run.MeasuredSeconds))
            ? Explaining(threshold, Suspended(stopped, stopped.SuspendedSeconds))
            : null;
    }

    private static Notice Explaining(Threshold threshold, string cause, string cure = Cure) =>
        new(NoticeKind.Invalid, $"{cause}, enough to explain the broken threshold \"{threshold.Expression}\". {cure}");

    private string Queued(AgentRecord agent, double milliseconds) =>
        $"Work queued inside {Who(agent)} for {Figures.Milliseconds(milliseconds)}";

    private string Suspended(AgentRecord agent, double seconds) =>
        $"{Who(agent)} stood still for {Figures.Milliseconds(seconds * 1000)}";

    private IEnumerable<Notice> OfSuspensions(AgentRecord agent, IReadOnlyList<FailureGroup> failures)
    {
        var harmful = agent.Suspensions.Where(pause => pause.Seconds >= HarmfulSuspension).ToList();

        // Collecting garbage is work, which takes long on a saturated machine. That is judged as overload.
        var lostLoad = harmful.Count > 0 && agent.FrozenSeconds >= Math.Max(2 * HarmfulSuspension, run.LoadSeconds / 10);
        if ((lostLoad && !plan.SeeksFailures) || harmful.Exists(pause => failures.Any(failure =>
            !failure.Allowed && Math.Abs(failure.FirstSeconds - pause.EndedBy) <= AftermathSeconds)))
        {
            yield return new Notice(
                NoticeKind.Invalid,
                $"{Suspended(agent, harmful.Sum(pause => pause.Seconds))}, as a process does when it is suspended or out of memory. "
                + "It made no load meanwhile, and the times include that pause. "
                + "Run it again on a machine that stays awake and has memory to spare.");
        }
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
            + (kind is OperationKind.Call or OperationKind.Connect or OperationKind.Wait or OperationKind.Update
                ? 0
                : Of(agent.SchedulerDelay))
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

        if (agent.DroppedDatagrams > 0)
        {
            yield return new Notice(
                NoticeKind.Invalid,
                $"{Who(agent)} read its UDP sockets too slowly, and they dropped {Figures.Count(agent.DroppedDatagrams, "datagram")}. "
                + $"That loss is not the server's. {Cure} For bursts, raise net.core.rmem_max to 1048576.");
        }

        if (health.WasOverloaded)
        {
            var what = Invariant($"{Who(agent)} was overloaded for {health.OverloadedSeconds:0.#} s ")
                + $"(CPU up to {Figures.Percent(health.PeakMachineCpu ?? health.PeakCpu)} of {Figures.Count(health.Cores, "core")}"
                + (health.PeakMachineCpu is null ? ", " : " with the other agents on its machine, ")
                + $"{Figures.Milliseconds(health.ThreadDelayP99Ms ?? 0)} to get a thread at p99, "
                + $"{Figures.Milliseconds(health.GcPauseMs)} in GC pauses)";
            var cure = health.PeakMachineCpu is null ? Cure : "Lower the load, do less work in the scenario, or add cores or machines.";
            var (isInvalid, effect) = plan.Scenarios.Select(scenario => scenario.Load.EffectOfOverload).MaxBy(one => one.IsInvalid);
            yield return new Notice(isInvalid ? NoticeKind.Invalid : NoticeKind.Warning, $"{what}, so {effect}. {cure}");
        }
        else if (health.LatenessP99Ms is { } lateness and > LongestLatenessMs)
        {
            yield return new Notice(
                NoticeKind.Invalid,
                $"{Who(agent)} started iterations up to {Figures.Milliseconds(lateness)} late (p99), with "
                + $"{Figures.Milliseconds(health.GcPauseMs)} in GC pauses. See that nothing else uses its cores, or add agents.");
        }
    }

    private string Who(AgentRecord agent) => agents.Count == 1 ? "Swarm" : $"Agent {agent.Name}";
}

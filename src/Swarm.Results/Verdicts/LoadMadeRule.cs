namespace Swarm.Results;

/// <summary>
/// Rule 4: load that was not made is never a pass. It is <c>failed</c> if the backend held it back, and <c>invalid</c> if Swarm did.
/// </summary>
internal sealed class LoadMadeRule(RunPlan plan, RunTotals totals, IReadOnlyList<AgentRecord> agents)
{
    // The slowest of many sound logins is always a little late.
    private const double ShareThatMayBeMissed = 0.01;
    private const double ShareThatMayBeOverdue = 0.1;

    // Random arrivals touch a cap that is high enough on average.
    private const double LongestHarmlessQueueMs = 500;

    // A SetUp waits for a thread several times over, and is overdue after a second or more.
    private const double HarmfulOwnDelayMs = 250;

    private enum Holder
    {
        Backend,
        Scenario,
        Swarm,
    }

    public IEnumerable<Notice> Judge() => plan.Named.SelectMany(scenario =>
    {
        List<LoadFacts> facts = [.. agents.SelectMany(agent => agent.Latest?.Loads ?? []).Where(load => load.Scenario == scenario.Name)];
        var heldBy = facts.Aggregate(default(InstanceHolders), (sum, load) => sum.Add(load.HeldBy));
        return new[] { OfStarts(scenario.Name, facts, heldBy), OfInstances(scenario.Name, facts, heldBy) }.OfType<Notice>();
    });

    private Notice? OfStarts(string name, List<LoadFacts> facts, InstanceHolders heldBy)
    {
        var dropped = totals.IterationsOf(operation => operation.Scenario == name).Dropped;
        var limit = facts.Select(load => load.LimitReached).OfType<InstanceLimit>().FirstOrDefault();
        var queuedMs = facts.Select(load => load.LongestQueuedMs).DefaultIfEmpty().Max();

        // Starts that a slow backend keeps waiting at the user's cap are still made, and are timed from when they were due.
        var isCapTooLow = queuedMs > LongestHarmlessQueueMs && heldBy.Pauses > heldBy.Backend + heldBy.Swarm;
        if (dropped == 0 && (limit is null || (limit.Source == InstanceLimitSource.Plan && !isCapTooLow)))
        {
            return null;
        }

        var what = dropped > 0
            ? $"{Figures.Count(dropped, "start")} of {name} found no free instance and {(dropped == 1 ? "was" : "were")} dropped"
            : $"Starts of {name} waited up to {Figures.Milliseconds(queuedMs)} for a free instance";
        what += limit is null ? "." : $", at the limit of {Describe(limit)}.";
        return HolderOf(name, heldBy) switch
        {
            Holder.Backend => new Notice(NoticeKind.Failed, $"{what} The backend held the instances: it could not keep up with the rate."),
            Holder.Scenario => new Notice(NoticeKind.Invalid, $"{what} The scenario itself held them, not the backend. {CureFor(limit)}"),
            _ => new Notice(NoticeKind.Invalid, $"{what} Swarm could not run them fast enough. Lower the rate, or add cores or agents."),
        };
    }

    private Notice? OfInstances(string name, List<LoadFacts> facts, InstanceHolders heldBy)
    {
        var (asked, reached) = (facts.Sum(load => load.PeakAsked), facts.Sum(load => load.PeakReached));
        var missed = facts.Sum(load => load.Missed);
        var overdue = facts.Sum(load => load.OverdueSeconds) / Math.Max(double.Epsilon, facts.Sum(load => load.AskedSeconds));
        if (missed <= asked * ShareThatMayBeMissed && overdue <= ShareThatMayBeOverdue)
        {
            return null;
        }

        var what = reached < asked
            ? $"{name} reached {Figures.Count(reached)} of the {Figures.Count(asked, "instance")} that were asked for"
            : $"{name} did not keep up the load that was asked for, of up to {Figures.Count(asked, "instance")}";
        what += missed > 0
            ? $": {Figures.Count(missed)} did not get through SetUp in time."
            : $": {Figures.Percent(overdue)} of their time went on slow SetUps.";
        return HolderOf(name, heldBy) switch
        {
            Holder.Backend => new Notice(NoticeKind.Failed, $"{what} The backend held them back."),
            Holder.Scenario => new Notice(
                NoticeKind.Invalid, $"{what} The scenario itself held them back, not the backend. Shorten its SetUp, or lengthen the run."),
            _ => new Notice(NoticeKind.Invalid, $"{what} Swarm was overloaded. Ramp more slowly, or add cores or agents."),
        };
    }

    private Holder HolderOf(string name, InstanceHolders heldBy) =>
        agents.Any(agent => WasTooSlow(agent.Health)) ? Holder.Swarm
        : heldBy.Pauses + heldBy.Swarm > heldBy.Backend ? (heldBy.Swarm > heldBy.Pauses ? Holder.Swarm : Holder.Scenario)
        : HasBackend(name) ? Holder.Backend
        : Holder.Scenario;

    // Instances that seem to wait for the backend may be waiting for Swarm to read its answers.
    private static bool WasTooSlow(AgentHealth health) =>
        health.WasOverloaded && (health.ThreadDelayP99Ms >= HarmfulOwnDelayMs || health.SchedulerDelayP99Ms >= HarmfulOwnDelayMs);

    // A scenario that waits in Task.Delay looks like one that waits for the backend, but it cannot be if it never spoke to one.
    private bool HasBackend(string name) => totals.Operations.All.Any(operation =>
        operation.Scenario == name
        && operation.Kind is not (OperationKind.Iteration or OperationKind.Scope or OperationKind.Custom or OperationKind.Tick));

    private string Describe(InstanceLimit limit) => Figures.Count(limit.Count, "instance") + (agents.Count > 1 ? " an agent" : "")
        + limit.Source switch
        {
            InstanceLimitSource.Descriptors => " that the free file descriptors allow",
            InstanceLimitSource.Memory => " that the free memory allows",
            _ => " that --instances sets",
        };

    private static string CureFor(InstanceLimit? limit) => limit?.Source switch
    {
        InstanceLimitSource.Plan => "Raise --instances, or leave it out.",
        InstanceLimitSource.Descriptors => "Raise the limit with ulimit -n, add agents, or set a higher one with --instances.",
        InstanceLimitSource.Memory => "Add memory or machines, or set a higher limit with --instances.",
        _ => "Shorten its SetUp, or give a longer --grace.",
    };
}

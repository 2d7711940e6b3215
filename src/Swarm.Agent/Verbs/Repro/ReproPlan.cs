using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>Cuts a run's plan down to one failed iteration and the partners that it needs.</summary>
/// <param name="stored">The plan of the run that failed.</param>
/// <param name="failure">The failure's group.</param>
/// <param name="failed">The case to run again.</param>
/// <param name="partners">Takes the place of the number that the case suggests.</param>
internal sealed class ReproPlan(RunPlan stored, FailureGroup failure, FailureCase failed, int? partners)
{
    private const int MaxSupporters = 10;
    private static readonly TimeSpan Slack = TimeSpan.FromSeconds(10);

    private readonly PartnerCounts _partnerCounts = failed.Draws?.Partners ?? default;

    public RunPlan Plan => stored with { Scenarios = [.. stored.Scenarios.Select(Reduce).OfType<ScenarioPlan>()] };

    public bool NeedsPartners => _partnerCounts is { Barrier: > 1 } or { Tickets: > 0 };

    // Stopping fires when it did. Otherwise it waits for the failure to come again, but it does fire: the scenario may loop until then.
    private TimeSpan StoppingAfter => failed.StoppingAfter ?? (failed.FailedAfter * 2) + Slack;

    private bool IsMix => stored.Named.Count() > 1;

    private ScenarioPlan? Reduce(ScenarioPlan scenario)
    {
        var isTarget = scenario.Name == failure.Scenario;
        var instances = (scenario.IsSupporting, isTarget) switch
        {
            (true, true) => 1,
            (true, false) => Math.Min(scenario.Load.PlannedInstances, MaxSupporters),
            (false, true) => 1 + (int)Math.Min(OwnPartners(), LoneIteration.MaxPartners),
            (false, false) => (int)Math.Min(OtherPartners(), LoneIteration.MaxPartners),
        };
        LoadPlan load = scenario.IsSupporting ? new LoopingPlan(instances) : new RerunPlan(instances, StoppingAfter);
        return instances == 0 ? null : scenario with
        {
            Load = load with
            {
                FirstInstance = isTarget ? Math.Max(0, failed.Instance) : 0,
                FirstIteration = isTarget ? failed.Iteration ?? 0 : 0,
            },
        };
    }

    // Tickets go to the other scenarios of a mix, and else to this one's own instances.
    private long OwnPartners()
    {
        var peers = NeedsPartners ? Math.Max(0, Math.Max(_partnerCounts.RoleRound, _partnerCounts.Barrier) - 1) : 0;
        return IsMix ? peers : partners ?? Math.Max(peers, _partnerCounts.Tickets);
    }

    // A supporting scenario runs only for as long as one that it supports does.
    private long OtherPartners()
    {
        var isSupported = stored.IsSupporting(failure.Scenario);
        return Math.Max(isSupported ? 1 : 0, partners ?? _partnerCounts.Tickets);
    }
}

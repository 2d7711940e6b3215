using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Steering;

/// <summary>What the planner works out from a number of instances, worked out again when a run is steered above it.</summary>
internal sealed class SteeredSizes(PreparedRun run)
{
    private readonly ScenarioCatalog _catalog = new(run.App.ScenarioTypes);
    private IReadOnlyList<ScenarioPlan> _peaks = run.Request.Plan.Scenarios;

    /// <summary>Makes room for this many instances of some scenarios.</summary>
    /// <returns>The supporting scenarios that have to grow with them, or they would be kept waiting and the backend blamed.</returns>
    /// <exception cref="UsageException">They cannot fit this process.</exception>
    public IReadOnlyList<ScenarioPlan> Raise(IReadOnlyDictionary<string, int> instances)
    {
        List<ScenarioPlan> raised = [.. _peaks.Select(scenario => AtLeast(scenario, instances.GetValueOrDefault(scenario.Name)))];
        List<ScenarioPlan> peaks = [.. raised.Select(scenario => AtLeast(scenario, GrowsByItself(scenario) ? Need(scenario, raised) : 0))];
        var request = run.Request with { Plan = run.Request.Plan with { Scenarios = peaks } };
        if (SocketBudget.ProblemHere(request, run.App, run.Transport) is { } tooMany)
        {
            throw new UsageException(tooMany);
        }

        List<ScenarioPlan> grown = [.. peaks.Except(_peaks).Where(scenario => scenario.IsSupporting)];
        _peaks = peaks;
        return grown;
    }

    private static ScenarioPlan AtLeast(ScenarioPlan scenario, int instances) => instances > scenario.Load.PlannedInstances
        ? scenario with { Load = new LoopingPlan(instances) { Share = scenario.Load.Share } }
        : scenario;

    // One that has fewer instances than it declares was sized by hand.
    private bool GrowsByItself(ScenarioPlan scenario) =>
        scenario.IsSupporting && scenario.Load.PlannedInstances >= Need(scenario, _peaks);

    private int Need(ScenarioPlan supporter, IEnumerable<ScenarioPlan> scenarios) => scenarios.Sum(scenario =>
        _catalog.Get(scenario.Name).Supporters.Where(declared => declared.Scenario.Name == supporter.Name)
            .Sum(declared => Supporters.CountFor(declared, Supporters.ShareOf(scenario.Load, scenario.Load.PlannedInstances))));
}

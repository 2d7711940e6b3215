using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Agent.Catalog;

/// <summary>Gives the engine the catalog's classes.</summary>
internal sealed class ScenarioSource(ScenarioCatalog catalog, IServiceProvider services) : IScenarioSource
{
    public ScenarioFactory Resolve(ScenarioPlan plan)
    {
        var scenario = catalog.Get(plan.Name);
        return new ScenarioFactory(scenario.Played, scenario.Factory(services, plan.Options)) { Script = scenario.Script?.Moves };
    }
}

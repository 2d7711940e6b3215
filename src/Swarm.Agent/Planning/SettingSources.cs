using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Planning;

/// <summary>All that has a say in a run, weakest first: a scenario's defaults, the file, its environment, variables and flags.</summary>
internal sealed class SettingSources
{
    private readonly Problems _problems;
    private readonly Dictionary<ScenarioInfo, Layer> _defaults = [];

    public SettingSources(Invocation invocation)
    {
        _problems = invocation.Problems;
        Catalog = new ScenarioCatalog(invocation.App.ScenarioTypes);
        Layers =
        [
            .. ConfigFile.Read(invocation.Settings, invocation.App.Settings, Catalog.Names, _problems),
            new Layer(invocation.Variables, setting => setting.Variable) { IsOfCommand = true },
            new Layer(invocation.Flags, setting => setting.Flag) { IsOfCommand = true },
        ];
    }

    public ScenarioCatalog Catalog { get; }

    /// <summary>Without the scenarios' defaults.</summary>
    public IReadOnlyList<Layer> Layers { get; }

    public IEnumerable<Layer> OfRun => Layers.Where(layer => layer.Scenario is null);

    public IEnumerable<Layer> Of(ScenarioInfo scenario) =>
        [DefaultsOf(scenario), .. Layers.Where(layer => layer.AppliesTo(scenario.Name))];

    private Layer DefaultsOf(ScenarioInfo scenario) =>
        _defaults.GetValueOrDefault(scenario) ?? (_defaults[scenario] = scenario.Defaults(_problems));
}

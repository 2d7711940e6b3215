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
        List<Layer> layers =
        [
            .. ConfigFile.Read(invocation.Settings, invocation.App.Settings, Catalog.Names, _problems),
            new Layer(invocation.Variables, setting => setting.Variable) { IsOfCommand = true },
            new Layer(invocation.Flags, setting => setting.Flag) { IsOfCommand = true },
        ];
        Layers = WithOneLauncher(layers, [.. invocation.App.Settings]);
    }

    public ScenarioCatalog Catalog { get; }

    /// <summary>Without the scenarios' defaults.</summary>
    public IReadOnlyList<Layer> Layers { get; }

    public IEnumerable<Layer> OfRun => Layers.Where(layer => layer.Scenario is null);

    public IEnumerable<Layer> Of(ScenarioInfo scenario) =>
        [DefaultsOf(scenario), .. Layers.Where(layer => layer.AppliesTo(scenario.Name))];

    // A run's agents are started in one way, so the strongest source that chooses one overrules the others' choices.
    private static List<Layer> WithOneLauncher(List<Layer> layers, List<Setting> settings)
    {
        var launchers = settings.FindAll(setting => setting.LaunchesAgents);
        var strongest = layers.FindLastIndex(layer => launchers.Exists(layer.Values.Has));
        launchers.RemoveAll(launcher => strongest < 0 || layers[strongest].Values.Has(launcher));
        Setting[] overruled = [.. settings.Where(setting => launchers.Contains(setting.PartOf ?? setting))];
        return [.. layers.Select((layer, index) => index < strongest ? layer with { Values = layer.Values.Without(overruled) } : layer)];
    }

    private Layer DefaultsOf(ScenarioInfo scenario) =>
        _defaults.GetValueOrDefault(scenario) ?? (_defaults[scenario] = scenario.Defaults(_problems));
}

using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Planning;

/// <summary>Sorts the keys of <c>--set</c>: <c>Key</c> is for every scenario that has it, and <c>Scenario:Key</c> for one.</summary>
internal static class OptionValues
{
    /// <summary>Starts the keys that go to the local backend.</summary>
    public const string ServerPrefix = "Server:";

    public static bool IsForServer(SettingValue value) =>
        value.Setting == PlanSettings.Set.Name && value.Key.StartsWith(ServerPrefix, StringComparison.OrdinalIgnoreCase);

    /// <summary>The options that these layers give a scenario, under their declared names.</summary>
    public static Dictionary<string, string> Of(ScenarioInfo scenario, IEnumerable<Layer> layers)
    {
        var options = new Dictionary<string, string>();
        foreach (var value in layers.SelectMany(layer => layer.Values.Of(PlanSettings.Set).OrderBy(value => value.Key.Count(':'))))
        {
            if (Find(scenario, value.Key) is { } option)
            {
                options[option.Name] = value.Text;
            }
        }

        return options;
    }

    /// <summary>
    /// A key of the command must be for a scenario of this run. The file serves many runs, so there any scenario will do.
    /// </summary>
    public static void CheckKeys(SettingSources sources, IReadOnlyList<ScenarioInfo> running, Problems problems)
    {
        foreach (var layer in sources.Layers.Where(layer => running.Count > 0 || !layer.IsOfCommand))
        {
            var owners = layer.IsOfCommand ? running : [.. sources.Catalog.All.Where(scenario => layer.AppliesTo(scenario.Name))];
            var strays = layer.Values.Of(PlanSettings.Set)
                .Where(value => !IsForServer(value) && !owners.Any(scenario => Find(scenario, value.Key) is not null));
            foreach (var key in strays.Select(value => value.Key))
            {
                var isQualified = key.Contains(':', StringComparison.Ordinal);
                var known = owners.SelectMany(
                    scenario => scenario.Options.Select(option => (isQualified ? scenario.Name + ":" : "") + option.Name));
                var whose = owners.Count is > 0 and <= 3 ? string.Join(" or ", owners.Select(scenario => scenario.Name)) : "any scenario";
                var hint = Problems.Suggest(key, known) is { Length: > 0 } nearest ? nearest : " There are none.";
                problems.Add($"{layer.NameOf(PlanSettings.Set)} \"{key}\" is no option of {whose}.{hint}");
            }
        }
    }

    private static ScenarioOption? Find(ScenarioInfo scenario, string key) => scenario.FindOption(
        key.StartsWith(scenario.Name + ":", StringComparison.OrdinalIgnoreCase) ? key[(scenario.Name.Length + 1)..] : key);
}

using System.Collections;

namespace Swarm.Agent.Configuration;

/// <summary>Reads <c>SWARM_</c> variables. A list's items are parted by semicolons; a map's key follows two underscores.</summary>
internal static class VariableReader
{
    private const string KeySeparator = "__";
    private const StringSplitOptions Tidy = StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries;

    public static IReadOnlyDictionary<string, string> OfProcess() => Environment.GetEnvironmentVariables().Cast<DictionaryEntry>()
        .Where(variable => ((string)variable.Key).StartsWith(Setting.VariablePrefix, StringComparison.OrdinalIgnoreCase))
        .ToDictionary(variable => (string)variable.Key, variable => (string?)variable.Value ?? "");

    public static SettingValues Read(IReadOnlyDictionary<string, string> variables, IReadOnlyList<Setting> settings, Problems problems)
    {
        var values = new ValueCollector(problems);

        // CI systems define a variable that has no value as empty.
        var set = variables.Where(variable => variable.Value.Length > 0);
        foreach (var (name, text) in set.OrderBy(variable => variable.Key, StringComparer.Ordinal))
        {
            var parts = name.Split(KeySeparator);
            switch (settings.FirstOrDefault(setting => Names(name, setting)))
            {
                case { Shape: SettingShape.Map } map when parts.Length > 1:
                    var key = string.Join(':', parts[1..]);

                    // A shell allows no hyphen in a variable's name.
                    values.AddEntry(map, map == TransportSettings.Headers ? key.Replace('_', '-') : key, text, parts[0]);
                    break;
                case { Shape: SettingShape.Map } map:
                    text.Split('\n', Tidy).ToList().ForEach(entry => values.Add(map, entry, name));
                    break;
                case { Shape: SettingShape.List } list:
                    text.Split([';', '\n'], Tidy).ToList().ForEach(item => values.Add(list, item, name));
                    break;
                case { } single:
                    values.Add(single, text, name);
                    break;
            }
        }

        return values.Values;
    }

    /// <summary>Only warnings: the prefix is not Swarm's alone, and Kubernetes makes such variables for any service named swarm.</summary>
    public static IEnumerable<string> Strays(IReadOnlyDictionary<string, string> variables, IReadOnlyList<Setting> settings) =>
        variables.Keys.Where(name => !settings.Any(setting => Names(name, setting))).Order(StringComparer.Ordinal).Select(name =>
            $"{name} is no setting of Swarm's, and is ignored.{Problems.Suggest(name, settings.Select(setting => setting.Variable))}");

    private static bool Names(string variable, Setting setting) =>
        setting.Variable.Equals(
            setting.Shape == SettingShape.Map ? variable.Split(KeySeparator)[0] : variable, StringComparison.OrdinalIgnoreCase);
}

using System.Text.Json;

namespace Swarm.Agent.Configuration;

/// <summary>Reads <c>swarm.json</c>. Every block is checked, used or not, so that a slip does not wait for the night it matters.</summary>
internal sealed class ConfigFile
{
    public const string DefaultName = "swarm.json";
    public const string ScenariosKey = "scenarios";
    public const string EnvironmentsKey = "environments";
    public const string SchemaKey = "$schema";

    private readonly Dictionary<string, List<Layer>> _environments = new(StringComparer.OrdinalIgnoreCase);
    private readonly List<Layer> _common = [];
    private readonly string _path;
    private readonly IReadOnlyList<Setting> _settings;
    private readonly IReadOnlyList<string> _scenarios;
    private readonly Problems _problems;

    private ConfigFile(string path, IReadOnlyList<Setting> settings, IReadOnlyList<string> scenarios, Problems problems) =>
        (_path, _settings, _scenarios, _problems) = (path, settings, scenarios, problems);

    private string Name => Path.GetFileName(_path);

    public static IReadOnlyList<Setting> SettingsOf(IEnumerable<Setting> ofRun) =>
        [PlanSettings.Mix, .. ofRun.Except(GeneralSettings.NotInFile)];

    public static string? Find(SettingValues command) => command.Get(GeneralSettings.Config)
        ?? new[] { Environment.CurrentDirectory, AppContext.BaseDirectory }.Select(folder => Path.Combine(folder, DefaultName))
            .FirstOrDefault(File.Exists);

    /// <summary>The layers of the file and environment that <paramref name="command"/> picks, weakest first.</summary>
    public static IReadOnlyList<Layer> Read(
        SettingValues command, IEnumerable<Setting> ofRun, IReadOnlyList<string> scenarios, Problems problems)
    {
        var environment = command.Get(GeneralSettings.Env);
        if (Find(command) is not { } path)
        {
            if (environment is not null)
            {
                problems.Add(
                    $"--env \"{environment}\" needs a {DefaultName}, and there is none here or beside the program. "
                        + "Name one with --config.");
            }

            return [];
        }

        var file = new ConfigFile(path, SettingsOf(ofRun), scenarios, problems);
        if (!problems.Try(path, () => file.ReadBlock(JsonFile.Read(path), "", file._common)))
        {
            problems.Refused.UnionWith(file._settings);
            return [];
        }

        if (environment is not null && !file._environments.ContainsKey(environment))
        {
            problems.Add(
                $"--env \"{environment}\" is not among the environments of "
                    + $"{path}.{Problems.Suggest(environment, file._environments.Keys)}");
        }

        return [.. file._common, .. file._environments.GetValueOrDefault(environment ?? "") ?? []];
    }

    private static bool Is(string key, string name) =>
        key.Trim().Replace("-", "", StringComparison.Ordinal).Replace("_", "", StringComparison.Ordinal)
            .Equals(name, StringComparison.OrdinalIgnoreCase);

    private void ReadBlock(JsonElement block, string place, List<Layer> layers)
    {
        string[] sections = place.Length == 0 ? [ScenariosKey, EnvironmentsKey, SchemaKey] : [ScenariosKey];
        var members = Members(block, place);
        layers.Add(ReadLayer(members, place, _settings, sections));
        foreach (var (name, scenario) in Section(members, ScenariosKey, place))
        {
            if (!_scenarios.Contains(name, StringComparer.OrdinalIgnoreCase))
            {
                _problems.Add($"{Name}: {place}{ScenariosKey} has \"{name}\", which is no scenario.{Problems.Suggest(name, _scenarios)}");
            }

            var inner = $"{place}{ScenariosKey}.{name}.";
            layers.Add(ReadLayer(Members(scenario, inner), inner, PlanSettings.OfScenario, []) with { Scenario = name });
        }

        foreach (var (name, environment) in place.Length == 0 ? Section(members, EnvironmentsKey, place) : [])
        {
            ReadBlock(environment, $"{EnvironmentsKey}.{name}.", _environments[name] = []);
        }
    }

    private Layer ReadLayer(List<(string Key, JsonElement Value)> members, string place, IReadOnlyList<Setting> settings, string[] sections)
    {
        var values = new ValueCollector(_problems, Path.GetDirectoryName(_path));
        foreach (var (key, value) in members.Where(member => !sections.Any(section => Is(member.Key, section))))
        {
            var origin = $"{Name}: {place}{key}";
            if (Match(key, settings) is { } setting)
            {
                JsonValues.Read(setting, value, origin, values);
            }
            else
            {
                _problems.Add(
                    Match(key, GeneralSettings.NotInFile) is { } own ? $"{origin} cannot be in the file. Use {own.Flag} or {own.Variable}."
                    : Match(key, _settings) is not null ? $"{origin} holds for the whole run. Move it out of the scenario's block."
                    : $"{origin} is not a known key.{Problems.Suggest(key, settings.Select(known => known.Key).Concat(sections))}");
            }
        }

        return new Layer(values.Values, setting => $"{Name}: {place}{setting.Key}");
    }

    private static Setting? Match(string key, IEnumerable<Setting> settings) =>
        settings.FirstOrDefault(setting => Is(key, setting.Key) || Is(key, Setting.CamelCase(setting.Name)));

    private List<(string Key, JsonElement Value)> Section(List<(string Key, JsonElement Value)> members, string name, string place) =>
        [.. members.Where(member => Is(member.Key, name)).SelectMany(member => Members(member.Value, $"{place}{name}."))];

    private List<(string Key, JsonElement Value)> Members(JsonElement block, string place)
    {
        if (block.ValueKind != JsonValueKind.Object)
        {
            _problems.Add($"{Name}: {(place.Length == 0 ? "the whole file" : place.TrimEnd('.'))} must be an object, in {{ }}.");
            return [];
        }

        var members = block.EnumerateObject().Select(member => (Key: member.Name, member.Value)).ToList();
        foreach (var twice in members.CountBy(member => member.Key, StringComparer.OrdinalIgnoreCase).Where(count => count.Value > 1))
        {
            _problems.Add($"{Name}: {place}{twice.Key} is written twice. Keep one.");
        }

        var given = members.Where(member => member.Value.ValueKind != JsonValueKind.Null);
        return [.. given.DistinctBy(member => member.Key, StringComparer.OrdinalIgnoreCase)];
    }
}

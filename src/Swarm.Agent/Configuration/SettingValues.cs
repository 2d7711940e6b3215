namespace Swarm.Agent.Configuration;

/// <summary>Values that have been checked, as text, so that they can be stored or sent to another agent as JSON.</summary>
internal sealed record SettingValues(IReadOnlyList<SettingValue> Values)
{
    public static readonly SettingValues Empty = new([]);

    public bool Has(Setting setting) => Of(setting).Any();

    /// <summary>The value, or the type's default if it was not set.</summary>
    public T? Get<T>(Setting<T> setting) => Of(setting).LastOrDefault() is { } value ? setting.Parse(value.Text) : default;

    public IReadOnlyList<T> List<T>(Setting<T> setting) => [.. Of(setting).Select(value => setting.Parse(value.Text))];

    public IReadOnlyDictionary<string, T> Map<T>(Setting<T> setting) =>
        Of(setting).ToDictionary(value => value.Key, value => setting.Parse(value.Text), StringComparer.OrdinalIgnoreCase);

    public IEnumerable<SettingValue> Of(Setting setting) => Values.Where(value => value.Setting == setting.Name);

    public SettingValues With(Setting setting, string text, string key = "") =>
        Under(new SettingValues([new SettingValue(setting.Name, text, key)]));

    public SettingValues Without(params Setting[] settings) =>
        new([.. Values.Where(value => !settings.Any(setting => setting.Name == value.Setting))]);

    /// <summary>These values, except where <paramref name="stronger"/> has its own.</summary>
    public SettingValues Under(SettingValues stronger) =>
        new([.. Values.Where(value => !stronger.Values.Any(value.HasSamePlace)), .. stronger.Values]);
}

/// <summary>One value of the setting with that name. Only a map's values have a <paramref name="Key"/>.</summary>
internal sealed record SettingValue(string Setting, string Text, string Key = "")
{
    public bool HasSamePlace(SettingValue other) =>
        Setting == other.Setting && Key.Equals(other.Key, StringComparison.OrdinalIgnoreCase);
}

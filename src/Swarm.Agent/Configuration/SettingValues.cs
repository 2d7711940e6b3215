namespace Swarm.Agent.Configuration;

/// <summary>The values of some settings. They are stored, and sent to other agents, as JSON of their text.</summary>
internal sealed record SettingValues(IReadOnlyList<SettingValue> Values)
{
    public static readonly SettingValues Empty = new([]);

    public bool Has(Setting setting) => Of(setting).Any();

    /// <summary>The value, or the type's default if it was not set.</summary>
    public T? Get<T>(Setting<T> setting) => Of(setting).LastOrDefault() is { } value ? value.As(setting) : default;

    public IReadOnlyList<T> List<T>(Setting<T> setting) => [.. Of(setting).Select(value => value.As(setting))];

    public IReadOnlyDictionary<string, T> Map<T>(Setting<T> setting) =>
        Of(setting).ToDictionary(value => value.Key, value => value.As(setting), StringComparer.OrdinalIgnoreCase);

    public IEnumerable<SettingValue> Of(Setting setting) => Values.Where(value => value.Setting == setting.Name);

    public SettingValues With(Setting setting, string text, string key = "") =>
        Under(new SettingValues([new SettingValue(setting.Name, text, key)]));

    public SettingValues Without(params Setting[] settings) =>
        new([.. Values.Where(value => !settings.Any(setting => setting.Name == value.Setting))]);

    /// <summary>These values, except where <paramref name="stronger"/> has its own.</summary>
    public SettingValues Under(SettingValues stronger) =>
        new([.. Values.Where(value => !stronger.Values.Any(value.HasSamePlace)), .. stronger.Values]);
}

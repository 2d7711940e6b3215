namespace Swarm.Agent.Configuration;

/// <summary>One value of the setting with that name: its text, and what the text means, which is worked out once.</summary>
/// <param name="Setting">The setting's name.</param>
/// <param name="Text">As it would follow the flag.</param>
/// <param name="Key">Only a map's values have one.</param>
internal sealed record SettingValue(string Setting, string Text, string Key = "")
{
    private Parsed? _parsed;

    /// <summary>The typed value.</summary>
    public T As<T>(Setting<T> setting) => (T)Parse(setting)!;

    /// <summary>Parses the text, unless that has been done. A copy with another text, or a value from JSON, is parsed anew.</summary>
    /// <exception cref="FormatException">The text is no value of the setting.</exception>
    public object? Parse(Setting setting) => (_parsed?.Text == Text ? _parsed : _parsed = new Parsed(Text, setting.Read(Text))).Value;

    public bool HasSamePlace(SettingValue other) =>
        Setting == other.Setting && Key.Equals(other.Key, StringComparison.OrdinalIgnoreCase);

    public bool Equals(SettingValue? other) => (Setting, Text, Key) == (other?.Setting, other?.Text, other?.Key);

    public override int GetHashCode() => HashCode.Combine(Setting, Text, Key);

    private sealed record Parsed(string Text, object? Value);
}

namespace Swarm.Agent.Configuration;

/// <summary>Checks the values of one source as they are read, and keeps the good ones.</summary>
/// <param name="problems">Gets the bad ones.</param>
/// <param name="folder">What relative paths are relative to; by default, the working directory.</param>
internal sealed class ValueCollector(Problems problems, string? folder = null)
{
    private readonly List<SettingValue> _values = [];

    public SettingValues Values => new(_values);

    /// <summary>Takes a value as it would follow the flag.</summary>
    public void Add(Setting setting, string text, string origin)
    {
        if (setting.Shape != SettingShape.Map)
        {
            AddEntry(setting, "", text, origin);
        }
        else if (setting.SplitEntry(text) is var (key, value))
        {
            AddEntry(setting, key, value, origin);
        }
        else
        {
            Refuse(
                setting,
                $"{origin} {(setting.IsSecret ? "" : $"\"{text}\" ")}must be written as {setting.ValueName}, in quotes if it has spaces.");
        }
    }

    public void AddEntry(Setting setting, string key, string text, string origin)
    {
        origin = key.Length == 0 ? origin : $"{origin} {key}";
        if (setting.IsPath && text.Contains('\0', StringComparison.Ordinal))
        {
            Refuse(setting, $"{origin} \"{text}\" is not a path.");
            return;
        }

        var isPath = setting.IsPath && !string.IsNullOrWhiteSpace(text);
        var value = new SettingValue(setting.Name, isPath ? Path.GetFullPath(text, folder ?? Environment.CurrentDirectory) : text, key);
        try
        {
            value.Parse(setting);
        }
        catch (FormatException error)
        {
            Refuse(setting, setting.IsSecret ? $"{origin} has a value that cannot be read." : $"{origin} {error.Message}");
            return;
        }

        if (setting.Shape == SettingShape.List || _values.Find(value.HasSamePlace) is not { } earlier)
        {
            _values.Add(value);
        }
        else if (earlier.Text != value.Text)
        {
            problems.Add($"{origin} is given twice, with different values. Keep one.");
        }
    }

    public void Refuse(Setting setting, string problem)
    {
        problems.Refused.Add(setting);
        problems.Add(problem);
    }
}

using System.Globalization;
using System.Text.Json;

namespace Swarm.Agent.Configuration;

/// <summary>Turns a JSON value into the text that would follow the setting's flag, so that one parser serves both.</summary>
internal static class JsonValues
{
    public static void Read(Setting setting, JsonElement value, string origin, ValueCollector values)
    {
        switch (value.ValueKind)
        {
            case JsonValueKind.Object when setting.Shape == SettingShape.Map:
                ReadEntries(setting, value, "", origin, values);
                break;
            case JsonValueKind.Array when setting.Shape != SettingShape.One:
                value.EnumerateArray().ToList().ForEach(item => Read(setting, item, origin, values));
                break;
            case JsonValueKind.Object or JsonValueKind.Array or JsonValueKind.Null:
                var wanted = setting.Shape == SettingShape.One ? "one value" : "a list of values";
                values.Refuse(setting, $"{origin} must be {wanted}, written as after {setting.Flag} {setting.ValueName}".TrimEnd() + ".");
                break;

            // For a flag whose value is optional, true stands for the bare flag and false for its absence.
            case JsonValueKind.True when setting.Implied is { } implied:
                values.Add(setting, implied, origin);
                break;
            case JsonValueKind.False when setting is { Implied: not null } and not Setting<bool>:
                break;
            case JsonValueKind.Number when value.TryGetDecimal(out var number) && decimal.IsInteger(number):
                values.Add(setting, number.ToString("0", CultureInfo.InvariantCulture), origin);
                break;
            default:
                values.Add(setting, TextOf(value), origin);
                break;
        }
    }

    public static string TextOf(JsonElement value) => value.ValueKind == JsonValueKind.String ? value.GetString()! : value.GetRawText();

    private static void ReadEntries(Setting setting, JsonElement map, string prefix, string origin, ValueCollector values)
    {
        foreach (var entry in map.EnumerateObject().Where(entry => entry.Value.ValueKind != JsonValueKind.Null))
        {
            if (entry.Value.ValueKind == JsonValueKind.Object)
            {
                ReadEntries(setting, entry.Value, $"{prefix}{entry.Name}:", origin, values);
            }
            else
            {
                // A list is written anew, without the comments and trailing comma that it may have.
                var text = entry.Value.ValueKind == JsonValueKind.Array ? JsonSerializer.Serialize(entry.Value) : TextOf(entry.Value);
                values.AddEntry(setting, prefix + entry.Name.Trim(), text, origin);
            }
        }
    }
}

using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;
using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>Matches a file's columns to a row type's properties, and checks that each row makes an object of that type.</summary>
internal sealed class RowBinder
{
    public static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter() },
        PropertyNamingPolicy = null,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver(),
    };

    private readonly JsonTypeInfo _type;
    private readonly Dictionary<string, JsonPropertyInfo> _properties = [];

    public RowBinder(string path, Type rowType)
    {
        (Path, _type) = (path, Json.GetTypeInfo(rowType));
        foreach (var property in _type.Properties.Where(property => property.Set is not null || property.AssociatedParameter is not null))
        {
            _properties.TryAdd(Normalize(property.Name), property);
        }

        Needed = [.. _properties.Values.Where(IsNeeded)];
        if (_properties.Count == 0)
        {
            throw new FeedException(path, $"cannot be read into {rowType.Name}. Use a record with a property for each column.");
        }
    }

    public string Path { get; }

    /// <summary>The properties that every row must give.</summary>
    public IReadOnlyList<JsonPropertyInfo> Needed { get; }

    public JsonPropertyInfo? Match(string column) => _properties.GetValueOrDefault(Normalize(column));

    public byte[] Bind(int line, IEnumerable<(JsonPropertyInfo Property, JsonNode? Value)> cells)
    {
        var row = new JsonObject();
        foreach (var (property, value) in cells)
        {
            if (Convert(value, property) is { } converted && !row.TryAdd(property.Name, converted))
            {
                throw new FeedException(Path, line, $"{property.Name} is given twice. Remove or rename one.");
            }
        }

        if (Needed.FirstOrDefault(property => !row.ContainsKey(property.Name)) is { } missing)
        {
            throw new FeedException(Path, line, $"there is no value for {missing.Name}. Fill it in, or make the property nullable.");
        }

        var json = JsonSerializer.SerializeToUtf8Bytes(row);
        try
        {
            JsonSerializer.Deserialize(json, _type);
            return json;
        }
        catch (JsonException error)
        {
            var property = Match(error.Path?.Split('.', '[').ElementAtOrDefault(1) ?? "");
            throw new FeedException(Path, line, property is null ? error.Message
                : $"{property.Name} is \"{BoundedText.Cut($"{row[property.Name]}", 60)}\". Write {Example(PlainType(property))}.");
        }
    }

    private static string Normalize(string name) => string.Concat(name.Normalize().Where(char.IsLetterOrDigit)).ToUpperInvariant();

    private static bool IsNeeded(JsonPropertyInfo property) => property.IsRequired
        || (property.AssociatedParameter is { } parameter ? !parameter.HasDefaultValue && !parameter.IsNullable : !property.IsSetNullable);

    private static Type PlainType(JsonPropertyInfo property) => Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;

    private static bool IsWhole(Type type) => Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.UInt64;

    // An empty cell is no value, and text is read as what its property needs.
    private static JsonNode? Convert(JsonNode? value, JsonPropertyInfo property)
    {
        var type = PlainType(property);
        if (IsWhole(type) && value is JsonValue && value.ToString().Trim() is [_, .., '.', '0'] whole)
        {
            // As data tools write a column of whole numbers that has a gap. More zeros could be thousands, as in 1.000.
            return whole[..^2];
        }

        if (value?.GetValueKind() != JsonValueKind.String)
        {
            return type == typeof(string) && value is JsonValue ? value.ToJsonString() : value?.DeepClone();
        }

        var text = type == typeof(string) ? value.GetValue<string>() : value.GetValue<string>().Trim();
        return text.Length == 0 ? null
            : type == typeof(bool)
                ? text.ToUpperInvariant() switch { "TRUE" or "YES" or "1" => true, "FALSE" or "NO" or "0" => false, _ => text }
            : (type == typeof(DateTime) || type == typeof(DateTimeOffset)) && text is [_, _, _, _, '-', _, _, '-', _, _, ' ', ..]
                ? $"{text[..10]}T{text[11..]}"
            : text;
    }

    private static string Example(Type type) => Type.GetTypeCode(type) switch
    {
        _ when type.IsEnum => $"one of {string.Join(", ", Enum.GetNames(type))}",
        TypeCode.Boolean => "true or false",
        _ when IsWhole(type) => $"a whole number that fits {type.Name}, in digits alone, like 1200",
        >= TypeCode.Single and <= TypeCode.Decimal => "a number with a decimal point and no other marks, like 1200.5",
        _ when type == typeof(DateOnly) => "a date like 2030-01-31",
        _ when type == typeof(DateTime) || type == typeof(DateTimeOffset) => "a time like 2030-01-31T18:30:00Z",
        _ => $"a {type.Name} as JSON spells it",
    };
}

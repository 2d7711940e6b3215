using System.Buffers;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

namespace Swarm.Core.Blackboard;

/// <summary>Matches a file's headings to a row type's properties, and makes an object of that type from a row.</summary>
internal sealed class RowBinder
{
    private const int MaxHeadingLength = 256;

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter() },
        PropertyNamingPolicy = null,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver(),
    };

    private readonly JsonTypeInfo _type;
    private readonly Dictionary<string, Column> _byHeading = new(StringComparer.OrdinalIgnoreCase);

    public RowBinder(string path, Type rowType)
    {
        (Path, _type) = (path, Json.GetTypeInfo(rowType));
        foreach (var property in _type.Properties.Where(property => property.Set is not null || property.AssociatedParameter is not null))
        {
            _byHeading.TryAdd(Squeeze(property.Name, new char[property.Name.Length]).ToString(), new Column(_byHeading.Count, property));
        }

        Columns = [.. _byHeading.Values.OrderBy(column => column.Index)];
        if (Columns.Length == 0)
        {
            throw new FeedException(path, $"cannot be read into {rowType.Name}. Use a record with a property for each column.");
        }
    }

    public string Path { get; }

    public Column[] Columns { get; }

    public Column? Match(string heading) => heading.Length <= MaxHeadingLength
        && _byHeading.GetAlternateLookup<ReadOnlySpan<char>>().TryGetValue(Squeeze(heading, stackalloc char[heading.Length]), out var found)
            ? found
            : null;

    /// <param name="line">For messages.</param>
    /// <param name="cells">The row's values that are not empty.</param>
    /// <param name="json">Room to work in.</param>
    public object Bind(int line, List<Cell> cells, ArrayBufferWriter<byte> json)
    {
        Span<bool> isGiven = stackalloc bool[Columns.Length];
        json.ResetWrittenCount();
        using (var row = new Utf8JsonWriter(json))
        {
            row.WriteStartObject();
            foreach (var cell in cells)
            {
                var column = Columns[cell.Column];
                var problem = isGiven[cell.Column] ? $"{column.Name} is given twice. Remove or rename one." : column.Write(cell, row);
                if (problem is not null)
                {
                    throw new FeedException(Path, line, problem);
                }

                isGiven[cell.Column] = true;
            }

            row.WriteEndObject();
        }

        foreach (var column in Columns)
        {
            if (column.IsNeeded && !isGiven[column.Index])
            {
                throw new FeedException(Path, line, $"there is no value for {column.Name}. Fill it in, or make the property nullable.");
            }
        }

        try
        {
            return JsonSerializer.Deserialize(json.WrittenSpan, _type)!;
        }
        catch (JsonException error)
        {
            throw new FeedException(Path, line, Explain(error, cells));
        }
    }

    private static ReadOnlySpan<char> Squeeze(string name, Span<char> room)
    {
        var length = 0;
        foreach (var character in name.Normalize())
        {
            if (char.IsLetterOrDigit(character) && length < room.Length)
            {
                room[length++] = character;
            }
        }

        return room[..length];
    }

    private string Explain(JsonException error, List<Cell> cells) =>
        Match(error.Path?.TrimStart('$', '.', '[').Split('.', '[')[0] ?? "") is { } column
            ? column.Refuse(cells.Find(cell => cell.Column == column.Index).Text)
            : error.Message;
}

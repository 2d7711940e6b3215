using System.Text.Json;

namespace Swarm.Core.Blackboard;

/// <summary>Reads a file that has one JSON object on each line.</summary>
internal static class JsonLinesFeed
{
    private static readonly JsonDocumentOptions Lenient = new()
    {
        AllowDuplicateProperties = false,
        AllowTrailingCommas = true,
        CommentHandling = JsonCommentHandling.Skip,
    };

    public static void Read(FeedLines lines, RowBinder binder, FeedRows rows)
    {
        List<Cell> cells = [];
        while (lines.Next()?.Trim() is { } line)
        {
            if (line.Length == 0 || line.StartsWith("//", StringComparison.Ordinal))
            {
                continue;
            }

            cells.Clear();
            try
            {
                ReadObject(line.TrimEnd(','), binder, cells);
            }
            catch (Exception error) when (error is JsonException or InvalidOperationException)
            {
                throw new FeedException(binder.Path, lines.Number, line is ['[', ..]
                    ? "this is a JSON array. Write one object on each line, with no brackets around them, as jq -c \".[]\" does."
                    : "this is not one whole JSON object with each name once. Write one on each line, like {\"name\": \"ada\"}.");
            }

            rows.Add(lines.Number, cells);
        }
    }

    private static void ReadObject(string line, RowBinder binder, List<Cell> cells)
    {
        using var document = JsonDocument.Parse(line, Lenient);
        foreach (var field in document.RootElement.EnumerateObject())
        {
            if (binder.Match(field.Name) is { } column && field.Value is { ValueKind: not JsonValueKind.Null and var kind } value)
            {
                // Writing it anew drops the comments and trailing commas that were let through.
                var isText = kind == JsonValueKind.String;
                column.AddTo(cells, isText ? value.GetString()! : JsonSerializer.Serialize(value), isJson: !isText);
            }
        }
    }
}

using System.Text.Json;
using System.Text.Json.Nodes;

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

    public static List<byte[]> Read(string text, RowBinder binder)
    {
        List<byte[]> rows = [];
        using var reader = new StringReader(text);
        for (var number = 1; reader.ReadLine()?.Trim() is { } line; number++)
        {
            if (line.Length > 0 && !line.StartsWith("//", StringComparison.Ordinal))
            {
                var fields = Parse(line) ?? throw new FeedException(
                    binder.Path,
                    number,
                    "this is not one whole JSON object with each name once. Write one on each line, like {\"name\": \"ada\"}.");
                var cells = fields.Select(field => (Property: binder.Match(field.Key), field.Value))
                    .Where(cell => cell.Property is not null);
                rows.Add(binder.Bind(number, cells!));
            }
        }

        return rows;
    }

    private static JsonObject? Parse(string line)
    {
        try
        {
            return JsonNode.Parse(line.TrimEnd(','), documentOptions: Lenient) as JsonObject;
        }
        catch (JsonException)
        {
            return null;
        }
    }
}

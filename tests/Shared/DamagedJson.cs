using System.Text.Json;
using System.Text.Json.Nodes;

namespace Swarm.Tests.Shared;

/// <summary>Copies of a document that each have one value replaced or removed, as by a careless edit.</summary>
internal static class DamagedJson
{
    private const string Mark = "damage goes here";

    public static IEnumerable<(string Place, string Json)> Of(string json)
    {
        var root = JsonNode.Parse(json);
        foreach (var (parent, index) in Slots(root).ToList())
        {
            var value = parent[index];
            var place = value.GetPath();
            parent[index] = Mark;
            var marked = root.ToJsonString();
            if (parent is JsonObject members && members.GetAt(index).Key is var name)
            {
                yield return ($"{place} removed", marked.Replace($"\"{name}\":\"{Mark}\"", "\"unknown\":0", StringComparison.Ordinal));
            }

            parent[index] = value;
            foreach (var damage in DamagesOf(value).Append("null"))
            {
                yield return ($"{place} = {damage}", marked.Replace($"\"{Mark}\"", damage, StringComparison.Ordinal));
            }
        }
    }

    private static string[] DamagesOf(JsonNode value) => value.GetValueKind() switch
    {
        JsonValueKind.Array => ["[null]", "[]"],
        JsonValueKind.Object => ["{}"],
        JsonValueKind.Number => ["-1", "2147483647", "9223372036854775807", "1e999"],
        _ => ["\"\"", "7"],
    };

    // The first item of a list stands for the others.
    private static IEnumerable<(JsonNode Parent, int Index)> Slots(JsonNode node) =>
        Enumerable.Range(0, node switch { JsonObject members => members.Count, JsonArray items => Math.Min(1, items.Count), _ => 0 })
            .Where(index => node[index] is not null)
            .SelectMany(index => Slots(node[index]).Prepend((node, index)));
}

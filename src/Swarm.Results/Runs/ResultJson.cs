using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

namespace Swarm.Results;

/// <summary>How results, plans and snapshots are written. The text is not safe to paste into HTML as it is.</summary>
public static class ResultJson
{
    /// <summary>One line, without nulls: for snapshots and messages.</summary>
    public static JsonSerializerOptions Compact { get; } = ReadOnly(new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase, allowIntegerValues: false) },
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        RespectNullableAnnotations = true,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { DamageChecks.AddTo } },
    });

    /// <summary>For files that people open, such as <c>result.json</c>.</summary>
    internal static JsonSerializerOptions Indented { get; } = ReadOnly(new(Compact)
    {
        DefaultIgnoreCondition = JsonIgnoreCondition.Never,
        NewLine = "\n",
        WriteIndented = true,
    });

    private static JsonSerializerOptions ReadOnly(JsonSerializerOptions options)
    {
        options.MakeReadOnly();
        return options;
    }
}

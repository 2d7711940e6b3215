using System.Text.Json;

namespace Swarm.Agent.Reports;

/// <summary>The words of <c>result.json</c>, so that every other output uses the same.</summary>
internal static class ResultWords
{
    public static string Of<T>(T value)
        where T : struct, Enum => JsonNamingPolicy.CamelCase.ConvertName(value.ToString());
}

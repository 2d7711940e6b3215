using System.Text.Json;

namespace Swarm.Results;

/// <summary>The words of <c>result.json</c>, so that every other output uses the same.</summary>
public static class ResultWords
{
    /// <summary>A verdict, kind, step or status as it is stored, such as <c>noData</c>.</summary>
    public static string Of<T>(T value)
        where T : struct, Enum => JsonNamingPolicy.CamelCase.ConvertName(value.ToString());

    /// <summary>Such as <c>97 passed, 3 failed</c>.</summary>
    public static string Of(IterationCounts counts)
    {
        (long Count, string Word)[] others = [(counts.Failed, "failed"), (counts.Cancelled, "cancelled"), (counts.Dropped, "dropped")];
        return $"{Figures.Count(counts.Passed)} passed" + string.Concat(
            others.Where(other => other.Count > 0).Select(other => $", {Figures.Count(other.Count)} {other.Word}"));
    }
}

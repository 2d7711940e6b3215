using System.Globalization;
using System.Text.Json.Serialization;
using Swarm.Abstractions;

namespace Swarm.Agent.Stories;

/// <summary>The content of a file under <c>stories</c>.</summary>
/// <param name="Failure">The id of its group in <c>result.json</c>.</param>
/// <param name="Scenario">The scenario that failed.</param>
/// <param name="Iteration">Null outside <c>Run</c>.</param>
/// <param name="Repro">The command that runs it again.</param>
/// <param name="Story">What happened.</param>
internal sealed record StoredStory(string Failure, string Scenario, long? Iteration, string? Repro, Story Story)
{
    [JsonPropertyOrder(-1)]
    public int FormatVersion { get; init; } = 1;

    public static string Subject(Story story, long? iteration) =>
        iteration is null ? story.Instance : string.Create(CultureInfo.InvariantCulture, $"iteration {iteration} on {story.Instance}");

    public string ToText() =>
        string.Join('\n', [$"Story of {Subject(Story, Iteration)}:", .. StoryText.Full(Story), $"Repro: {Repro}", ""]);
}

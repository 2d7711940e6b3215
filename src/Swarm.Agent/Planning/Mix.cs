using System.Numerics;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Planning;

/// <summary>The scenarios that a run names, as in <c>Browse:3 Buy:1</c>.</summary>
/// <param name="Scenarios">Those that exist.</param>
/// <param name="Weights">In their lowest terms.</param>
/// <param name="IsWeighted">Whether any weight was written.</param>
internal sealed record Mix(IReadOnlyList<ScenarioInfo> Scenarios, IReadOnlyList<int> Weights, bool IsWeighted)
{
    private const int MaxWeight = 10_000;

    public static Mix Read(IReadOnlyList<string> entries, ScenarioCatalog catalog, Problems problems)
    {
        if (entries.Count == 0 && !problems.Refused.Contains(PlanSettings.Mix))
        {
            problems.Add(
                $"Name a scenario{(catalog.All is [var first, ..] ? $", such as {first.Name}" : "")}. The verb list shows them all.");
        }

        List<ScenarioInfo> scenarios = [];
        List<int> weights = [];
        foreach (var entry in entries)
        {
            var (parts, weight) = (entry.Trim().Split(':', 2), 1);
            if (MissingFlag(entry) is { } slip)
            {
                problems.Add(slip);
                continue;
            }

            if (catalog.Find(parts[0], problems) is not { } scenario)
            {
                continue;
            }

            if (parts is [_, var text])
            {
                problems.Try($"The weight of {scenario.Name}", () => weight = (int)Setting.ParseWhole(text, 1, MaxWeight));
            }

            if (scenarios.Contains(scenario))
            {
                problems.Add($"{scenario.Name} is named twice. Name it once, and give it a weight, as in {scenario.Name}:2.");
                continue;
            }

            scenarios.Add(scenario);
            weights.Add(weight);
        }

        var divisor = weights.Aggregate(0, (common, weight) => (int)BigInteger.GreatestCommonDivisor(common, weight));
        weights = weights.ConvertAll(weight => weight / divisor);
        if (weights.Sum() > MaxWeight)
        {
            problems.Add($"The weights add up to {weights.Sum()}, and the most is {MaxWeight}. Write smaller ones.");
        }

        return new Mix(scenarios, weights, entries.Any(entry => entry.Contains(':', StringComparison.Ordinal)));
    }

    private static string? MissingFlag(string entry) =>
        entry.Contains("://", StringComparison.Ordinal) ? $"\"{UrlSecrets.Hide(entry)}\" is no scenario. Put --target before it."
        : Setting.SplitAt(entry, '=') is var (key, _) ? $"\"{key}=...\" is no scenario. Put --set before each option."
        : null;
}

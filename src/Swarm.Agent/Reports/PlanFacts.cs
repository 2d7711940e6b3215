using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>A plan in words. Two plans with the same facts make the same load; the seed, grace and thresholds are not among them.</summary>
internal static class PlanFacts
{
    private static readonly Dictionary<string, string> NoOptions = [];

    public static string Title(RunPlan plan) =>
        string.Join(" + ", plan.Scenarios.Where(scenario => !scenario.IsSupporting).Select(scenario => scenario.Name));

    public static IReadOnlyList<PlanFact> Of(RunPlan plan) =>
    [
        .. plan.Scenarios.Select(scenario => new PlanFact(scenario.Name, PlanHeading.Describe(scenario with { Options = NoOptions }))),
        .. plan.Scenarios.SelectMany(scenario => scenario.Options.OrderBy(option => option.Key, StringComparer.OrdinalIgnoreCase)
            .Select(option => new PlanFact($"{scenario.Name}.{option.Key}", option.Value))),
        .. plan.Warmup > TimeSpan.Zero ? [new PlanFact("Warm-up", Figures.Duration(plan.Warmup))] : Array.Empty<PlanFact>(),
    ];

    /// <summary>A phrase for each fact in which the plans differ.</summary>
    public static IEnumerable<string> Differences(RunPlan first, RunPlan second)
    {
        var (before, after) = (Of(first), Of(second));
        return before.Concat(after).Select(fact => fact.Name).Distinct()
            .Where(name => ValueIn(before, name) != ValueIn(after, name))
            .Select(name => $"{name}: {ValueIn(before, name)} against {ValueIn(after, name)}");

        static string ValueIn(IEnumerable<PlanFact> facts, string name) =>
            facts.FirstOrDefault(fact => fact.Name == name) is { } found ? $"\"{found.Value}\"" : "none";
    }
}

/// <summary>One line of a plan, such as a scenario's load or an option.</summary>
internal sealed record PlanFact(string Name, string Value);

namespace Swarm.Results;

/// <summary>A plan in words. Two plans with the same facts make the same load; the seed, grace and thresholds are not among them.</summary>
public static class PlanFacts
{
    private const int MaxChangesTold = 10;

    /// <summary>The names of its scenarios, without those in support.</summary>
    public static string Title(RunPlan plan) => string.Join(" + ", plan.Named.Select(scenario => scenario.Name));

    /// <summary>Each scenario's load and options, the warm-up, and how the load was steered.</summary>
    public static IReadOnlyList<PlanFact> Of(RunPlan plan) =>
    [
        .. plan.Scenarios.Select(scenario => new PlanFact(scenario.Name, LoadOf(scenario))),
        .. plan.Scenarios.SelectMany(scenario => scenario.Options.OrderBy(option => option.Key, StringComparer.OrdinalIgnoreCase)
            .Select(option => new PlanFact($"{scenario.Name}.{option.Key}", option.Value))),
        .. plan.Warmup > TimeSpan.Zero ? [new PlanFact("Warm-up", Figures.Duration(plan.Warmup))] : Array.Empty<PlanFact>(),
        .. Steering(plan),
    ];

    /// <summary>A phrase for each fact in which the plans differ.</summary>
    public static IEnumerable<string> Differences(RunPlan first, RunPlan second)
    {
        var (before, after) = (Of(Comparable(first)), Of(Comparable(second)));
        return before.Concat(after).Select(fact => fact.Name).Distinct()
            .Where(name => ValueIn(before, name) != ValueIn(after, name))
            .Select(name => $"{name}: {ValueIn(before, name)} against {ValueIn(after, name)}");

        static RunPlan Comparable(RunPlan plan) =>
            plan with { Scenarios = [.. plan.Scenarios.Select(scenario => scenario with { Load = scenario.Load.Comparable() })] };

        static string ValueIn(IEnumerable<PlanFact> facts, string name) =>
            facts.FirstOrDefault(fact => fact.Name == name) is { } found ? $"\"{found.Value}\"" : "none";
    }

    internal static string LoadOf(ScenarioPlan scenario) => scenario.Load.Describe() + (scenario.IsSupporting ? " in support" : "");

    private static PlanFact[] Steering(RunPlan plan)
    {
        List<string> changes =
        [
            .. plan.Changes.Where(change => change.Kind != PlanChangeKind.Note)
                .Select(change => $"{change.Text} at {Figures.Seconds(change.AtSeconds)}"),
        ];
        var more = changes.Count > MaxChangesTold ? $", and {Figures.Count(changes.Count - MaxChangesTold, "more change")}" : "";
        return changes.Count == 0 ? [] : [new PlanFact("Steered", string.Join(", ", changes.Take(MaxChangesTold)) + more)];
    }
}

/// <summary>One line of a plan, such as a scenario's load or an option.</summary>
public sealed record PlanFact(string Name, string Value);

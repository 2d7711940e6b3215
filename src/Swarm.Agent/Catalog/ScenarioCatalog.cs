using Swarm.Agent.Configuration;

namespace Swarm.Agent.Catalog;

/// <summary>An app's scenarios, by class name in any letter case. Those that only support others are in it too.</summary>
internal sealed class ScenarioCatalog
{
    public ScenarioCatalog(IEnumerable<Type> added)
    {
        var types = added.Distinct().ToList();
        for (var i = 0; i < types.Count; i++)
        {
            var supporters = new ScenarioInfo(types[i]).Supporters.Select(support => support.Scenario);
            types.AddRange([.. supporters.Where(IsScenario).Except(types)]);
        }

        All = [.. types.Select(type => new ScenarioInfo(type)).OrderBy(scenario => scenario.Name, StringComparer.OrdinalIgnoreCase)];
    }

    public IReadOnlyList<ScenarioInfo> All { get; }

    public IReadOnlyList<string> Names => [.. All.Select(scenario => scenario.Name)];

    public static bool IsScenario(Type type) =>
        type is { IsAbstract: false, ContainsGenericParameters: false } && type.IsSubclassOf(typeof(ScenarioBase));

    /// <summary>Null, with a problem, unless exactly one scenario has the name.</summary>
    public ScenarioInfo? Find(string name, Problems problems)
    {
        var found = All.Where(scenario => scenario.Name.Equals(name, StringComparison.OrdinalIgnoreCase)).ToList();
        if (found is [var only])
        {
            return only;
        }

        problems.Add(
            found.Count > 1 ? $"\"{name}\" names {string.Join(" and ", found.Select(scenario => scenario.Type.FullName))}. Rename one."
            : All.Count == 0 ? $"There is no scenario \"{name}\", nor any other. Call AddScenarios with an assembly that has public ones."
            : $"There is no scenario \"{name}\".{Problems.Suggest(name, Names)}");
        return null;
    }

    /// <exception cref="UsageException">There is no such scenario.</exception>
    public ScenarioInfo Get(string name)
    {
        var problems = new Problems();
        var found = Find(name, problems);
        problems.ThrowIfAny();
        return found!;
    }
}

using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>Works out which scenarios stand beside those that a run names, and how many instances of each.</summary>
internal static class Supporters
{
    public static IReadOnlyList<ScenarioPlan> Of(IReadOnlyList<ScenarioPlan> named, SettingSources sources, Problems problems)
    {
        var needs = new List<(ScenarioInfo Supporter, int Least, int ForInstances)>();
        var pending = new Queue<(ScenarioInfo Scenario, int Instances)>(
            named.Select(plan => (sources.Catalog.Get(plan.Name), ShareOf(plan.Load, plan.Load.PlannedInstances))));
        while (pending.TryDequeue(out var supported))
        {
            foreach (var need in NeedsOf(supported.Scenario, supported.Instances, sources, problems))
            {
                if (named.Any(plan => plan.Name == need.Supporter.Name))
                {
                    problems.Add(
                        $"{need.Supporter.Name} both supports this run and is named in it. " +
                        $"Leave it out, or turn its support off with --supported-by {need.Supporter.Name}=0.");
                    continue;
                }

                if (!needs.Exists(earlier => earlier.Supporter == need.Supporter))
                {
                    pending.Enqueue((need.Supporter, Math.Max(need.Least, need.ForInstances)));
                }

                needs.Add(need);
            }
        }

        return
        [
            .. from need in needs
               group need by need.Supporter into same
               let instances = Math.Max(same.Max(need => need.Least), same.Sum(need => need.ForInstances))
               select new ScenarioPlan(same.Key.Name, new LoopingPlan(instances)) { IsSupporting = true },
        ];
    }

    /// <summary>How many of a mix's instances are one scenario's, rounded up.</summary>
    public static int ShareOf(LoadPlan load, int instances) =>
        load.Share is { } share ? (int)Math.Ceiling((double)instances * share.Weights[share.Index] / share.Weights.Sum()) : instances;

    /// <summary>How many supporters that many instances need by <see cref="SupportedByAttribute.OneForEvery"/>.</summary>
    public static int CountFor(SupportedByAttribute declared, int instances) =>
        declared.OneForEvery > 0 ? (int)Math.Ceiling((double)instances / declared.OneForEvery) : 0;

    private static IEnumerable<(ScenarioInfo Supporter, int Least, int ForInstances)> NeedsOf(
        ScenarioInfo scenario, int instances, SettingSources sources, Problems problems)
    {
        var given = Layer.Merge(sources.Of(scenario)).Map(PlanSettings.SupportedBy);
        foreach (var (name, count) in given)
        {
            if (sources.Catalog.Find(name, problems) is { } supporter && count > 0)
            {
                yield return (supporter, count.Value, 0);
            }
        }

        foreach (var declared in scenario.Supporters.Where(declared => !given.ContainsKey(declared.Scenario.Name)))
        {
            if (!ScenarioCatalog.IsScenario(declared.Scenario) || declared.Instances is < 1 or > LoadSettings.MaxInstances)
            {
                problems.Add(
                    $"{scenario.Name}'s [SupportedBy({declared.Scenario.Name})] needs a concrete scenario class and at least 1 instance.");
            }
            else if (sources.Catalog.Find(declared.Scenario.Name, problems) is { } supporter)
            {
                yield return (supporter, declared.Instances, CountFor(declared, instances));
            }
        }
    }
}

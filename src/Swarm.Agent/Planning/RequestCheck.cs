using System.ComponentModel.DataAnnotations;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Storage;
using Swarm.Core.Blackboard;

namespace Swarm.Agent.Planning;

/// <summary>Finds what only shows once the user's services and scenario objects exist, or the whole request does.</summary>
internal static class RequestCheck
{
    /// <exception cref="UsageException">Something is wrong, here or in what the invocation had gathered before.</exception>
    public static PreparedRun Prepare(Invocation invocation, RunRequest request)
    {
        var (app, problems) = (invocation.App, invocation.Problems);
        app.All<ISettingsFeature>().ToList().ForEach(feature => feature.Check(request, problems));
        problems.AddRange(ThresholdList.ProblemsWith(request.Plan));
        if (request.Settings.Get(GeneralSettings.Out) is { } folder && ResultFolder.ProblemWith(folder) is { } taken)
        {
            problems.Add(taken);
        }

        // Only the flag: the file may switch it on for every run, with thresholds or without.
        if (invocation.Flags.Get(PlanSettings.AbortOnBreach) && request.Plan is { Thresholds: [], Scenarios: not [] }
            && !problems.Refused.Contains(PlanSettings.Thresholds))
        {
            problems.Add("--abort-on-breach has no threshold to watch. Add --threshold.");
        }

        PreparedRun? prepared = null;
        try
        {
            // Only the machine that has a source address can check it.
            using var services = AgentServices.ForChecks(
                app, app.ProcessesHere(request) is null ? request.Settings.Without(TransportSettings.SourceAddresses) : request.Settings);
            var transport = services.Transport;
            var catalog = new ScenarioCatalog(app.ScenarioTypes);
            prepared = PreparedRun.Of(app, request, services);
            IEnumerable<string> found =
            [
                .. transport.Validate(),
                .. request.Plan.Scenarios.SelectMany(plan => OfScenario(catalog.Get(plan.Name), plan.Options, services.Provider)),
                .. OfBackend(invocation, transport),
            ];
            problems.AddRange(found.Select(prepared.Secrets.Redact));
            if (SocketBudget.ProblemHere(request, app, transport) is { } tooMany)
            {
                problems.Add(tooMany);
            }
        }
        catch (UsageException refused)
        {
            problems.AddRange(refused.Problems);
        }

        problems.ThrowIfAny();
        return prepared!;
    }

    private static IEnumerable<string> OfBackend(Invocation invocation, TransportOptions transport) =>
        from value in invocation.Settings.Values
        where OptionValues.IsForServer(value) && !invocation.App.StartsBackend(transport)
        select invocation.App.StartLocalBackend is null
            ? $"--set {value.Key} is for a local backend, and this agent has none. Remove it."
            : $"--set {value.Key} is for the local backend, which is not started when a target is given. Remove one of the two.";

    private static List<string> OfScenario(ScenarioInfo scenario, IReadOnlyDictionary<string, string> values, IServiceProvider services)
    {
        List<string> found =
        [
            .. scenario.Options.Where(option => option.Flaw is not null)
                .Select(option => $"The option {scenario.Name}.{option.Name} {option.Flaw}"),
            .. values.Keys.Where(key => scenario.FindOption(key) is null).Select(key => $"{scenario.Name} no longer has the option {key}."),
        ];
        try
        {
            var example = scenario.Factory(services, new Dictionary<string, string>())();
            found.AddRange(scenario.Options.Where(option => option.Flaw is null)
                .SelectMany(option => OfOption(option, example, values.GetValueOrDefault(option.Name)))
                .Select(problem => $"{scenario.Name}'s option {problem}"));
            if (found.Count == 0)
            {
                var whole = (example as IValidatableObject)?.Validate(new ValidationContext(example, services, null)) ?? [];
                found.AddRange(whole.Select(result => $"{scenario.Name}: {result.ErrorMessage}").Concat(DeclaredFeeds.Read(example)));
            }
        }
        catch (Exception error)
        {
            found.Add($"{scenario.Name} cannot be made: {error.Message}");
        }

        return found;
    }

    private static IEnumerable<string> OfOption(ScenarioOption option, ScenarioBase example, string? text)
    {
        try
        {
            if (text is not null)
            {
                option.Set(example, text);
            }
        }
        catch (Exception error) when (error is FormatException or ArgumentException)
        {
            return [$"{option.Name} {(option.IsSecret ? $"is not a valid {option.Type!.Name}." : error.Message)}"];
        }

        var context = new ValidationContext(example) { MemberName = option.Name, DisplayName = option.Name };
        return
            from rule in option.Rules
            let broken = rule.GetValidationResult(option.Get(example), context)
            where broken is not null
            select rule is RequiredAttribute
                ? $"{option.Name} is required. Give it with --set {option.Name}=VALUE, or with {PlanSettings.Set.Variable}__{option.Name}."
                : $"{option.Name} cannot be {option.Show(example)}. {broken.ErrorMessage}";
    }
}

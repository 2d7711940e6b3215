using System.ComponentModel.DataAnnotations;
using Swarm.Agent.Catalog;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Verbs;

/// <summary>Shows the scenarios with their options and defaults.</summary>
internal sealed class ListVerb : Verb
{
    public override string Name => "list";

    public override string Description => "Show the scenarios, with their options, default load and thresholds.";

    public override IReadOnlyList<string> Examples => ["list", "list GroupInvite"];

    public override VerbArguments Arguments => new("[SCENARIO...]", "Show only these.", Min: 0);

    public override int Run(Invocation invocation)
    {
        var catalog = new ScenarioCatalog(invocation.App.ScenarioTypes);
        var scenarios = invocation.Arguments.Count == 0
            ? catalog.All
            : [.. invocation.Arguments.Select(name => catalog.Find(name, invocation.Problems)!)];
        invocation.Problems.ThrowIfAny();
        if (scenarios.Count == 0)
        {
            invocation.Terminal.WriteWrapped("There are no scenarios. Call AddScenarios with an assembly that has public ones.");
        }

        using var services = AgentServices.ForChecks(invocation.App, SettingValues.Empty);
        foreach (var scenario in scenarios)
        {
            invocation.Terminal.WriteLine(scenario.Name, Tone.Heading);
            foreach (var (label, text) in Describe(scenario, services.Provider, invocation.Problems))
            {
                invocation.Terminal.Write(Line.Wrap(text, invocation.Terminal.Width, "  " + label));
            }
        }

        invocation.Problems.ThrowIfAny();
        return 0;
    }

    private static IEnumerable<(string Label, string Text)> Describe(ScenarioInfo scenario, IServiceProvider services, Problems problems)
    {
        if (scenario.Description is { } description)
        {
            yield return ("", description);
        }

        var defaults = scenario.Defaults(problems).Values;
        if (defaults.Without(PlanSettings.Thresholds).Values is { Count: > 0 } load)
        {
            var flags = load.Select(value => $"--{value.Setting}{(value.Text == "true" ? "" : " " + value.Text)}");
            yield return ("load       ", string.Join(' ', flags));
        }

        foreach (var threshold in defaults.List(PlanSettings.Thresholds))
        {
            yield return ("threshold  ", threshold.Expression);
        }

        foreach (var support in scenario.Supporters)
        {
            var share = support.OneForEvery > 0 ? $", or one for every {Figures.Count(support.OneForEvery)} instances" : "";
            yield return ("support    ", $"{Figures.Count(support.Instances)} of {support.Scenario.Name}{share}");
        }

        var example = scenario.Options.Count > 0 ? scenario.TryCreate(services) : null;
        foreach (var option in scenario.Options)
        {
            yield return ("option     ", option.Flaw is { } flaw ? $"{option.Name} {flaw}" : Describe(option, example));
        }
    }

    private static string Describe(ScenarioOption option, ScenarioBase? example)
    {
        var rules = option.Rules.Select(rule => rule switch
        {
            RangeAttribute range => $", {OptionType.Format(range.Minimum)} to {OptionType.Format(range.Maximum)}",
            RequiredAttribute => ", required",
            _ => "",
        });
        var value = example is null ? "" : "=" + option.Show(example);
        return $"{option.Name}{value} ({option.Type!.Name}{string.Concat(rules)}{(option.IsSecret ? ", secret" : "")}): "
            + $"{option.Description}";
    }
}

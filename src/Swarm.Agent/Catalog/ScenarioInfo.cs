using System.ComponentModel;
using System.Globalization;
using System.Reflection;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Catalog;

/// <summary>What a scenario class declares about itself.</summary>
internal sealed class ScenarioInfo(Type type)
{
    private const BindingFlags AnyProperty = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    public Type Type => type;

    public string Name => type.Name;

    public string? Description => type.GetCustomAttribute<DescriptionAttribute>(inherit: false)?.Description;

    public IEnumerable<SupportedByAttribute> Supporters => type.GetCustomAttributes<SupportedByAttribute>();

    public IReadOnlyList<ScenarioOption> Options => field ??=
    [
        .. from property in type.GetProperties(AnyProperty)
           let declared = property.GetCustomAttribute<ScenarioOptionAttribute>()
           where declared is not null
           select new ScenarioOption(property, declared),
    ];

    public ScenarioOption? FindOption(string name) => Options.FirstOrDefault(option => option.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    /// <summary>Makes objects with these options, which have been checked. Each parses its own, so that no two share a list.</summary>
    public Func<ScenarioBase> Factory(IServiceProvider services, IReadOnlyDictionary<string, string> values)
    {
        var create = ActivatorUtilities.CreateFactory(type, []);
        var options = values.Select(value => (Option: FindOption(value.Key)!, Text: value.Value)).ToArray();
        return () =>
        {
            var scenario = (ScenarioBase)create(services, null);
            foreach (var (option, text) in options)
            {
                option.Set(scenario, text);
            }

            return scenario;
        };
    }

    /// <summary>Its <see cref="LoadAttribute"/> and <see cref="ThresholdAttribute"/>s, as the weakest source of settings.</summary>
    public Layer Defaults(Problems problems)
    {
        var load = type.GetCustomAttribute<LoadAttribute>() ?? new LoadAttribute();
        (Setting Setting, string? Text)[] declared =
        [
            (LoadSettings.Instances, IfSet(load.Instances)),
            (LoadSettings.Iterations, IfSet(load.Iterations)),
            (LoadSettings.Duration, load.Duration),
            (LoadSettings.Rate, load.Rate),
            (LoadSettings.Poisson, load.Poisson ? "true" : null),
            .. (load.Stages ?? []).Select(stage => (LoadSettings.Stages, stage)),
            (PlanSettings.Warmup, load.Warmup),
            (PlanSettings.Grace, load.Grace),
            (PlanSettings.MaxErrors, IfSet(load.MaxErrors)),
            .. type.GetCustomAttributes<ThresholdAttribute>().Select(threshold => (PlanSettings.Thresholds, threshold.Expression)),
        ];
        var values = new ValueCollector(problems);
        foreach (var (setting, text) in declared.Where(value => value.Text is not null))
        {
            values.Add(setting, text!, NameOf(setting));
        }

        return new Layer(values.Values, NameOf) { Scenario = Name };
    }

    private static string? IfSet(long number) => number == 0 ? null : number.ToString(CultureInfo.InvariantCulture);

    private string NameOf(Setting setting) => setting == PlanSettings.Thresholds ? $"{Name}'s [Threshold]" : $"{Name}'s [Load] {setting.Key}";
}

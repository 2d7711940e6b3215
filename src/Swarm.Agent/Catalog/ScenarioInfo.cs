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

    /// <summary>The class whose code runs and whose options apply: for a replay, the one that it replays.</summary>
    public Type Played { get; } = Replayed(type) ?? type;

    /// <summary>Null unless it is a replay.</summary>
    public ReplayScript? Script => Played == type ? null : field ??= ((IReplay)Activator.CreateInstance(type, nonPublic: true)!).Read();

    // By name, so that NUnit's [Description] serves as well as System.ComponentModel's: scenarios mostly have that one in scope.
    public string? Description => type.GetCustomAttributesData()
        .Where(attribute => attribute.AttributeType.Name == nameof(DescriptionAttribute))
        .SelectMany(attribute => attribute.ConstructorArguments.Select(argument => argument.Value).OfType<string>())
        .FirstOrDefault();

    public IEnumerable<SupportedByAttribute> Supporters => Played.GetCustomAttributes<SupportedByAttribute>();

    public IReadOnlyList<ScenarioOption> Options => field ??=
    [
        .. from property in Played.GetProperties(AnyProperty)
           let declared = property.GetCustomAttribute<ScenarioOptionAttribute>()
           where declared is not null
           select new ScenarioOption(property, declared),
    ];

    public ScenarioOption? FindOption(string name) =>
        Options.FirstOrDefault(option => option.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    /// <summary>Makes objects with these options, which have been checked. Each parses its own, so that no two share a list.</summary>
    public Func<ScenarioBase> Factory(IServiceProvider services, IReadOnlyDictionary<string, string> values)
    {
        var create = ActivatorUtilities.CreateFactory(Played, []);
        var options = (Script?.Options ?? []).Concat(values)
            .Select(value => (Option: FindOption(value.Key) ?? throw NoOption(value.Key), Text: value.Value))
            .ToArray();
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

    /// <summary>An object with the default options; null if the constructor throws, as it may for want of what only a run has.</summary>
    public ScenarioBase? TryCreate(IServiceProvider services)
    {
        try
        {
            return Factory(services, new Dictionary<string, string>())();
        }
        catch (Exception)
        {
            return null;
        }
    }

    /// <summary>The text of its secret options: as given, and as the class has them by default, perhaps from a vault.</summary>
    public IEnumerable<string> SecretsOf(IReadOnlyDictionary<string, string> values, IServiceProvider services)
    {
        var secret = Options.Where(option => option is { IsSecret: true, Flaw: null }).ToList();
        var example = secret.Count > 0 ? TryCreate(services) : null;
        return secret.SelectMany(option => values.TryGetValue(option.Name, out var text) ? option.Type!.PartsOf(text)
            : example is not null && option.Get(example) is string initial ? [initial]
            : []);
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
            (LoadSettings.Shape, load.Shape),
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

    private static Type? Replayed(Type? type) => type is null ? null
        : type.IsGenericType && type.GetGenericTypeDefinition() == typeof(Replay<>) ? type.GenericTypeArguments[0]
        : Replayed(type.BaseType);

    private UsageException NoOption(string name) =>
        new($"{Name} sets the option {name}, which {Played.Name} does not have. Remove that line.");

    private static string? IfSet(long number) => number == 0 ? null : number.ToString(CultureInfo.InvariantCulture);

    private string NameOf(Setting setting) =>
        setting == PlanSettings.Thresholds ? $"{Name}'s [Threshold]" : $"{Name}'s [Load] {setting.Key}";
}

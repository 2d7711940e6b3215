using System.ComponentModel.DataAnnotations;
using System.Reflection;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Catalog;

/// <summary>A property that is marked with <see cref="ScenarioOptionAttribute"/>.</summary>
internal sealed class ScenarioOption(PropertyInfo member, ScenarioOptionAttribute declared)
{
    public string Name => member.Name;

    public string Description => declared.Description;

    public bool IsSecret => declared.Secret;

    public OptionType? Type { get; } = OptionType.Of(member.PropertyType);

    public IEnumerable<ValidationAttribute> Rules => member.GetCustomAttributes<ValidationAttribute>();

    /// <summary>Why the property cannot be an option; null if it can.</summary>
    public string? Flaw =>
        member is not { SetMethod: { IsPublic: true, IsStatic: false }, CanRead: true }
            ? "must be a public instance property with a getter and a setter."
            : Type is not null ? null
            : $"has the type {member.PropertyType.Name}, which cannot be read from text. Use a simpler type, or give it a TypeConverter.";

    public object? Get(ScenarioBase scenario) => member.GetValue(scenario);

    /// <exception cref="FormatException">The text is not of the option's type.</exception>
    public void Set(ScenarioBase scenario, string text) =>
        member.SetValue(scenario, Type!.Parse(text), BindingFlags.DoNotWrapExceptions, binder: null, index: null, culture: null);

    /// <summary>The value as it may be shown.</summary>
    public string Show(ScenarioBase scenario) => Get(scenario) switch
    {
        null or "" => "\"\"",
        _ when IsSecret => Secrets.Mask,
        var value => OptionType.Format(value),
    };
}

namespace Swarm;

/// <summary>
/// Makes a public, settable property of a scenario an option, set by <c>--set Name=Value</c> or in <c>swarm.json</c>. Its initial
/// value is the default, and data annotations such as <c>[Range]</c> are checked before any load.
/// </summary>
/// <param name="description">What <c>list</c> says of it.</param>
[AttributeUsage(AttributeTargets.Property)]
public sealed class ScenarioOptionAttribute(string description) : Attribute
{
    /// <summary>What <c>list</c> says of it.</summary>
    public string Description { get; } = description;

    /// <summary>Whether the value is kept out of the console and all results.</summary>
    public bool Secret { get; set; }
}

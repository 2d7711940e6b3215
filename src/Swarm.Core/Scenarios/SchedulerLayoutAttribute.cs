namespace Swarm;

/// <summary>Chooses where the scenario's own code runs.</summary>
/// <param name="layout">The layout of each instance's scheduler.</param>
[AttributeUsage(AttributeTargets.Class)]
public sealed class SchedulerLayoutAttribute(SchedulerLayout layout) : Attribute
{
    /// <summary>The layout of each instance's scheduler.</summary>
    public SchedulerLayout Layout { get; } = layout;
}

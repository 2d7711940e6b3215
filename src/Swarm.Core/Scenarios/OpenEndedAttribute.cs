namespace Swarm;

/// <summary>
/// Declares that the scenario's iterations have no end of their own, such as a session that plays until the run is over. Without it, an
/// iteration that the end of the run cuts off after ten times the longest that passed is stuck, and has failed.
/// </summary>
[AttributeUsage(AttributeTargets.Class)]
public sealed class OpenEndedAttribute : Attribute;

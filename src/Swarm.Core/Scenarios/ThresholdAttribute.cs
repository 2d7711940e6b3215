namespace Swarm;

/// <summary>A limit that every run of the scenario must keep.</summary>
/// <param name="expression">Written as on the command line, such as <c>Ping p99 &lt; 100ms</c>.</param>
[AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
public sealed class ThresholdAttribute(string expression) : Attribute
{
    /// <summary>The limit, as written.</summary>
    public string Expression { get; } = expression;
}

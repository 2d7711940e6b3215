namespace Swarm;

/// <summary>
/// Runs another scenario beside this one, such as standing game servers. Its instances finish <c>SetUp</c> before this scenario's
/// begin, and loop until this scenario's have ended.
/// </summary>
/// <param name="scenario">The supporting scenario's class.</param>
[AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
public sealed class SupportedByAttribute(Type scenario) : Attribute
{
    /// <summary>The supporting scenario's class.</summary>
    public Type Scenario { get; } = scenario;

    /// <summary>How many of its instances stand ready. The default is 1.</summary>
    public int Instances { get; set; } = 1;

    /// <summary>
    /// If above 0, there is one of its instances for every so many of this scenario's, rounded up, and never fewer than
    /// <see cref="Instances"/>.
    /// </summary>
    public int OneForEvery { get; set; }
}

namespace Swarm.Results;

/// <summary>How often one property was checked. A broken one is among the run's failures too.</summary>
/// <param name="Scenario">Who declared it.</param>
/// <param name="Kind">What it asks for.</param>
/// <param name="Name">As it was declared.</param>
/// <param name="Checks">How often its condition was judged. A <c>Sometimes</c> is judged once in each iteration.</param>
/// <param name="Held">How many of those times it was true.</param>
public sealed record PropertyResult(string Scenario, PropertyKind Kind, string Name, long Checks, long Held)
{
    internal static List<PropertyResult> Sum(IEnumerable<PropertyResult> parts) =>
    [
        .. parts.GroupBy(part => part with { Checks = 0, Held = 0 })
            .Select(same => same.Key with { Checks = same.Sum(part => part.Checks), Held = same.Sum(part => part.Held) }),
    ];
}

/// <summary>What a property asks for.</summary>
public enum PropertyKind
{
    /// <summary>It is true after every move and push.</summary>
    Always,

    /// <summary>It comes true once things are quiet.</summary>
    Eventually,

    /// <summary>It is true at some time in the run.</summary>
    Sometimes,
}

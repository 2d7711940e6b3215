using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>One instance's copy of a property. It counts for itself, so that a check writes to no memory that instances share.</summary>
internal sealed class Property(PropertyKind kind, string name, Func<bool> condition)
{
    public PropertyKind Kind { get; } = kind;

    public string Name { get; } =
        string.IsNullOrWhiteSpace(name) ? throw new ArgumentException("A property needs a name.", nameof(name)) : name;

    public Func<bool> Condition { get; } = condition ?? throw new ArgumentNullException(nameof(condition));

    public Func<string>? Explain { get; init; }

    public TimeSpan? Within { get; init; }

    public bool OutlivesIteration { get; set; }

    /// <summary>In the present step, as is <see cref="Held"/>.</summary>
    public long Checks { get; set; }

    public long Held { get; set; }
}

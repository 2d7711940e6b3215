namespace Swarm.Abstractions;

/// <summary>
/// The kind and name that samples are recorded under. Keep one per name where you can: the second use of an object skips the
/// look-up by name.
/// </summary>
internal sealed class Operation(OperationKind kind, string name)
{
    /// <summary>Longer names are cut, so that a bound on the number of names is a bound on memory.</summary>
    public const int MaxNameLength = 200;

    public OperationKind Kind { get; } = kind;

    public string Name { get; } = BoundedText.Cut(name, MaxNameLength);

    /// <summary>Where the statistics remember this operation's row.</summary>
    public object? Row { get; set; }

    public override string ToString() => Name;
}

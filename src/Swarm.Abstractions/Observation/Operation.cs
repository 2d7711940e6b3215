namespace Swarm.Abstractions;

/// <summary>
/// The kind and name that samples are recorded under. Keep one per name where you can: the second use of an object skips the
/// look-up by name.
/// </summary>
public sealed class Operation(OperationKind kind, string name)
{
    /// <summary>Longer names are cut, so that a bound on the number of names is a bound on memory.</summary>
    public const int MaxNameLength = 200;

    /// <summary>What sort of thing it times.</summary>
    public OperationKind Kind { get; } = kind;

    /// <summary>The name of its row, such as <c>game.GroupService/Leave</c>.</summary>
    public string Name { get; } = BoundedText.Cut(name, MaxNameLength);

    /// <summary>Where the statistics remember this operation's row.</summary>
    internal object? Row { get; set; }

    /// <inheritdoc/>
    public override string ToString() => Name;
}

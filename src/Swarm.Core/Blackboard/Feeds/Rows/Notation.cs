namespace Swarm.Core.Blackboard;

/// <summary>
/// How one column writes values that the world writes in two ways. A value that can be read only one way is read so, and shows the
/// column's way. One that can be read both ways follows the column, if all that it has shown agrees.
/// </summary>
internal abstract class Notation
{
    /// <summary>What is unclear about a value that <see cref="Read"/> gave up on.</summary>
    public abstract string Doubt { get; }

    protected bool ShowedFirstWay { get; private set; }

    protected bool ShowedSecondWay { get; private set; }

    public virtual void Learn(string text)
    {
        var (first, second) = ReadBothWays(text);
        ShowedFirstWay |= first is not null && second is null;
        ShowedSecondWay |= first is null && second is not null;
    }

    /// <summary>The value as JSON spells it; the text itself if it is in neither way; or null if it is in doubt.</summary>
    public string? Read(string text) =>
        ReadBothWays(text) is var (first, second) && first is not null && second is not null && first != second
            ? Choose(text, first, second)
            : first ?? second ?? text;

    protected abstract (string? First, string? Second) ReadBothWays(string text);

    protected virtual string? Choose(string text, string first, string second) =>
        ShowedFirstWay == ShowedSecondWay ? null : ShowedFirstWay ? first : second;
}

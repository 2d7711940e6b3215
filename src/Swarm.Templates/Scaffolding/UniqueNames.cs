namespace Swarm.Templates.Scaffolding;

/// <summary>Hands out the names of one C# scope. Letter case does not tell them apart, since some become file names.</summary>
internal sealed class UniqueNames(params IEnumerable<string> taken)
{
    private readonly HashSet<string> _taken = new(taken, StringComparer.OrdinalIgnoreCase);

    /// <summary>Gives the first choice that is free, or else the last one with a number.</summary>
    public string Take(params string[] choices) =>
        choices.Concat(Enumerable.Range(2, int.MaxValue - 2).Select(number => $"{choices[^1]}{number}")).First(_taken.Add);
}

using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>Gathers all that is wrong with a command, so that the user mends it in one go.</summary>
internal sealed class Problems
{
    private readonly List<string> _found = [];

    /// <summary>Settings whose value was refused. What follows only from their absence is not worth a second complaint.</summary>
    public HashSet<Setting> Refused { get; } = [];

    /// <summary>
    /// A sentence to append to a complaint about <paramref name="name"/>, with its leading space; empty without candidates.
    /// </summary>
    public static string Suggest(string name, IEnumerable<string> candidates) =>
        NearestName.Find(name, candidates) is { } nearest ? $" Did you mean {nearest}?" : "";

    public void Add(string problem) => _found.Add(problem);

    public void AddRange(IEnumerable<string> problems) => _found.AddRange(problems);

    /// <summary>
    /// Runs a parser, and turns its <see cref="FormatException"/> into a problem that starts with <paramref name="origin"/>.
    /// </summary>
    public bool Try(string origin, Action parse)
    {
        try
        {
            parse();
            return true;
        }
        catch (FormatException error)
        {
            Add($"{origin} {error.Message}");
            return false;
        }
    }

    public void ThrowIfAny()
    {
        if (_found.Count > 0)
        {
            throw new UsageException([.. _found.Distinct()]);
        }
    }
}

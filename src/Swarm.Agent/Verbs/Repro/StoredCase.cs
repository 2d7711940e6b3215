using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>One failure of a stored run, under the name that commands know it by.</summary>
internal sealed record StoredCase(string Name, FailureGroup Failure, FailureCase Case)
{
    /// <summary>The case of that name, or without a name all of them, the most frequent failure's first.</summary>
    /// <exception cref="UsageException">There is none.</exception>
    public static List<StoredCase> Choose(RunResult result, string folder, string? name)
    {
        var cases = result.Failures.OrderBy(failure => failure.Allowed)
            .SelectMany(failure =>
                failure.Cases.Select((one, index) => new StoredCase(AgentCommand.CaseName(failure, index), failure, one)))
            .ToList();
        var chosen = cases.FindAll(one => name is null || one.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
        return chosen.Count > 0 ? chosen : throw new UsageException(cases.Count == 0
            ? $"The run in \"{folder}\" has no failed iteration or call to run again."
            : $"The run in \"{folder}\" has no failure \"{name}\". It has {string.Join(", ", cases.Select(one => one.Name))}.");
    }
}

using System.Text.RegularExpressions;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>
/// Finds the failures that come from a target which the command did not give. No check before the load can, since a scenario may need
/// none. It goes by their messages, which are all that another agent sends.
/// </summary>
internal static partial class MissingTarget
{
    private const string OfTransport = "Give --target, or set TransportOptions.Target.";
    private const string OfHttpClient = "must be an absolute URI or BaseAddress must be set.";

    /// <summary>What to give; null if no failure has this cause.</summary>
    public static string? ProblemIn(RunResult result, TransportOptions transport) => result.Failures.Where(failure => !failure.Allowed)
        .Select(failure => ProblemOf(failure, hasTargets: TransportSettings.TargetsOf(transport).Any()))
        .FirstOrDefault(problem => problem is not null);

    /// <summary>Whether the run had measured anything but its own failing. Then it is invalid, and otherwise it is refused.</summary>
    public static bool HasFiguresToKeep(RunResult result) => result.Operations.Concat(result.Warmup?.Operations ?? []).Any(row =>
        row.Kind == OperationKind.Iteration ? row.Count > row.Errors + row.Cancelled : row.Kind != OperationKind.Scope && row.Count > 0);

    private static string? ProblemOf(FailureGroup failure, bool hasTargets) =>
        OfNamedTarget().Match(failure.Message) is { Success: true, Groups: [_, { Value: var name }] }
            ? $"{failure.Scenario} needs a target named \"{name}\". Add it with --target {name}=URL."
        : failure.Message.Contains(OfTransport, StringComparison.Ordinal)
            ? $"{failure.Scenario} needs a target. Give --target URL, or put \"target\" in {ConfigFile.DefaultName}."
        : !hasTargets && failure.Message.Contains(OfHttpClient, StringComparison.Ordinal)
            ? $"{failure.Scenario} needs a target. Give --target URL, or a BaseAddress to an HttpClient that it makes itself."
        : null;

    [GeneratedRegex("""No target is named "([^"]*)"\. Add it with --target""")]
    private static partial Regex OfNamedTarget();
}

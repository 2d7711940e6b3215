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
        .Select(failure => ProblemOf(failure, transport))
        .FirstOrDefault(problem => problem is not null);

    /// <summary>Whether the run had found anything but this failing. Then it is invalid, and otherwise it is refused.</summary>
    public static bool HasMoreToKeep(RunResult result, TransportOptions transport) =>
        result.Failures.Any(failure => ProblemOf(failure, transport) is null)
        || result.Operations.Concat(result.Warmup?.Operations ?? []).Any(HasFigures);

    private static bool HasFigures(OperationResult row) =>
        row.Kind == OperationKind.Iteration ? row.Count > row.Errors + row.Cancelled : row.Kind != OperationKind.Scope && row.Count > 0;

    // A message may quote a server, so it counts only if that target is in fact missing.
    private static string? ProblemOf(FailureGroup failure, TransportOptions transport) =>
        OfNamedTarget().Match(failure.Message) is { Success: true, Groups: [_, { Value: var name }] }
            && !transport.Targets.ContainsKey(name)
            ? $"{failure.Scenario} needs a target named \"{name}\". Add it with --target {name}=URL."
        : transport.Target is null && failure.Message.Contains(OfTransport, StringComparison.Ordinal)
            ? $"{failure.Scenario} needs a target. Give --target URL, or put \"target\" in {ConfigFile.DefaultName}."
        : transport.Target is null && failure.Message.Contains(OfHttpClient, StringComparison.Ordinal)
            ? $"{failure.Scenario} needs a target. Give --target URL, or a BaseAddress to an HttpClient that it makes itself."
        : null;

    [GeneratedRegex("""No target is named "([^"]*)"\. Add it with --target""")]
    private static partial Regex OfNamedTarget();
}

using System.Text.RegularExpressions;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Failures;

/// <summary>Turns an exception into a failure that a person can read and that groups with its like.</summary>
internal static partial class FailureReader
{
    private const int MaxCauseLength = 300;
    private const int MaxMessageLength = 2000;
    private const int MaxStackLength = 6000;

    /// <param name="scenario">The scenario's name.</param>
    /// <param name="scenarioType">Its class, whose lines are looked for in the stack trace.</param>
    /// <param name="step">Where it failed.</param>
    /// <param name="error">What was thrown.</param>
    /// <param name="call">The failed call behind it, if there is one.</param>
    /// <param name="redact">Takes out secrets, before anything is cut.</param>
    public static FailureGroup Read(
        string scenario, Type scenarioType, FailureStep step, Exception error, CallError? call, Func<string, string> redact)
    {
        var message = redact(Describe(error, call));
        var cause = BoundedText.Cut(
            error is WaitTimeoutException wait ? redact(wait.Summary) : message.Split('\n')[0].Trim(),
            MaxCauseLength);

        // A property is known by its name. The line that happened to be waiting when it broke would only split its group.
        var location = error is PropertyException ? null : FailureLocation.Of(error, scenarioType);
        var stack = error is BotFailedException ? error.InnerException?.StackTrace ?? error.StackTrace : error.StackTrace;
        IReadOnlyList<string> operations = [.. call?.Operations.Select(redact) ?? []];
        return new FailureGroup
        {
            // The operations are part of the id, since they decide whether a threshold allows the whole group.
            Id = FailureGroup.IdOf(
                scenario,
                step,
                $"{WithoutIds(cause)}|{call?.Code}|{location}|{string.Join('|', operations.Order(StringComparer.Ordinal))}"),
            Scenario = scenario,
            Step = step,
            Cause = cause,
            Message = BoundedText.Cut(message, MaxMessageLength),
            Location = location,
            StackTrace = stack is null ? null : BoundedText.Cut(redact(stack), MaxStackLength),
            Operations = operations,
            IsAssert = IsAssert(error),
            Bot = call?.Bot,
        };
    }

    /// <summary>
    /// Whether two runs failed in the same way. Their ids may still differ: once the runtime has optimized a scenario, a stack trace
    /// can lose the line of a throw that was inlined.
    /// </summary>
    public static bool AreAlike(FailureGroup one, FailureGroup other) =>
        (one.Scenario, one.Step, WithoutIds(one.Cause)) == (other.Scenario, other.Step, WithoutIds(other.Cause))
        && (one.Location is null || other.Location is null || one.Location == other.Location);

    // The numbers in a property's name are no ids: "at most 4 members" and "at most 100 members" are two properties.
    private static string WithoutIds(string cause) => PropertyException.IsCause(cause) ? cause : Varying().Replace(cause, "#");

    private static string Describe(Exception error, CallError? call)
    {
        var text = error switch
        {
            RpcException status => $"{status.StatusCode}: {status.Status.Detail}".TrimEnd(' ', ':'),
            BotFailedException or WaitTimeoutException or HttpRequestException => error.Message,
            _ when call is not null || IsAssert(error) => error.Message,
            _ => $"{error.GetType().Name}: {error.Message.TrimStart()}",
        };
        text = text.Trim().ReplaceLineEndings("\n");
        return call is null || error is BotFailedException || text.Contains(call.Operation, StringComparison.Ordinal)
            ? text
            : $"{call.Operation}: {text}";
    }

    // By name, since Swarm depends on no assertion library.
    private static bool IsAssert(Exception error) =>
        error is PropertyException || error.GetType().Name.Contains("Assert", StringComparison.Ordinal);

    [GeneratedRegex(@"[\w-]*\d[\w-]*(\.\d[\w-]*)*")]
    private static partial Regex Varying();
}

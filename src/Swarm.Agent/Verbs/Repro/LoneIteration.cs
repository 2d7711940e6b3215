using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>What <c>repro</c>, <c>hunt</c> and <c>explore</c> share: a run that is judged by its failures alone.</summary>
internal static class LoneIteration
{
    public const int MaxPartners = 10_000;

    public static readonly Setting<int?> Partners = Setting.Count(
        "partners", "How many more instances run beside the one, for a scenario that meets others on the blackboard.", min: 0,
        max: MaxPartners);

    /// <summary>Whether an iteration ran to its end, and nothing went wrong.</summary>
    public static bool HasPassed(RunResult result) => result is { Verdict: Verdict.Passed, Iterations.Passed: > 0 };

    /// <summary>How long its longest iteration took.</summary>
    public static TimeSpan LengthOf(RunResult result) => TimeSpan.FromMilliseconds(
        result.Operations.Where(operation => operation.Kind == OperationKind.Iteration).Max(operation => operation.MaxMs) ?? 0);

    /// <summary>Of a run that did not pass: if no iteration came to an end, it cannot tell whether the scenario fails.</summary>
    public static Verdict VerdictWithoutPass(RunResult result) =>
        result.Verdict == Verdict.Failed && (result.Failures.Count > 0 || result.Iterations.Passed > 0) ? Verdict.Failed : Verdict.Invalid;

    /// <summary>The request without limits, warm-up or shard, and in this process whatever a file or variable says.</summary>
    public static RunRequest Of(RunRequest request, AppDefinition app) => new(
        request.Plan with
        {
            Thresholds = [],
            AbortOnBreach = false,
            MaxErrors = null,
            Warmup = TimeSpan.Zero,
            IsTrial = true,
            SeeksFailures = true,
        },
        request.Settings.Without([GeneralSettings.Shard, .. app.LauncherOf(request)?.Settings ?? []]));
}

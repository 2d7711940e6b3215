using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Stories;
using Swarm.Agent.Timeline;
using Swarm.Bots.Stories;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>Runs one failed iteration of an earlier run again.</summary>
internal sealed class ReproVerb : Verb
{
    private static readonly string[] PartnerWaits = ["Ticket(", "Taken(", "Barrier("];

    public override string Name => "repro";

    public override string Description => "Run a failed iteration again, with the same options, random choices, roles, rows and faults.";

    public override IReadOnlyList<string> Examples =>
        ["repro swarm-results/nightly", "repro swarm-results/nightly 3fa9c2d1-2 --target ws://localhost:5000/ws"];

    public override VerbArguments Arguments =>
        new("DIR [FAILURE]", "A run's folder, and a failure's id with -2 or -3 for its later stories (the most frequent failure).", 1, 2);

    public override IReadOnlyList<Setting> Flags => [LoneIteration.Partners];

    public override bool RunsScenarios => true;

    public override int Run(Invocation invocation)
    {
        var folder = invocation.Arguments[0];
        var stored = RequestFile.Read(folder);
        var (failure, failed) = Choose(StoredResult.Read(folder), folder, invocation.Arguments.ElementAtOrDefault(1));
        var rerun = new ReproPlan(stored.Plan, failure, failed, invocation.Settings.Get(LoneIteration.Partners));

        var watched = SettingValues.Empty.With(GeneralSettings.Log, "debug").With(TimelineFeature.Trace, "true");
        var run = Planner.Replan(invocation, LoneIteration.Of(stored with { Plan = rerun.Plan }, invocation.App))
            .With(request => LoneIteration.Of(request with { Settings = watched.Under(request.Settings) }, invocation.App));

        invocation.Terminal.WriteWrapped(
            $"Running {StoredStory.Subject(failed.Story, failed.Iteration)} again. It failed with: {failure.Cause}");
        using var session = BackendSession.Open(invocation, run);
        var outcome = session.Execute(run, new ExecutionOptions { AddServices = services => AddReplay(services, failed) });
        return outcome.Result.Verdict == Verdict.Interrupted ? outcome.ExitCode : Conclude(invocation.Terminal, outcome, failure);
    }

    private static (FailureGroup, FailureCase) Choose(RunResult result, string folder, string? name)
    {
        var cases = result.Failures.OrderBy(failure => failure.Allowed)
            .SelectMany(
                failure => failure.Cases.Select((one, index) => (Name: StoriesFeature.NameOf(failure, index), Failure: failure, Case: one)))
            .ToList();
        if (cases.Count == 0)
        {
            throw new UsageException($"The run in \"{folder}\" has no failed iteration or call to run again.");
        }

        var chosen = cases.Find(one => name is null || one.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
        return chosen.Name is not null ? (chosen.Failure, chosen.Case) : throw new UsageException(
            $"The run in \"{folder}\" has no failure \"{name}\". It has {string.Join(", ", cases.Select(one => one.Name))}.");
    }

    private static void AddReplay(IServiceCollection services, FailureCase failed)
    {
        services.AddSingleton(RecorderLimits.Full);
        if (failed.Draws is { } draws)
        {
            services.AddSingleton(new BlackboardReplay(failed.Story.Instance, draws));
        }
    }

    private static int Conclude(Terminal terminal, ExplainedResult outcome, FailureGroup expected)
    {
        var result = outcome.Result;
        if (result.Failures.Any(failure => FailureReader.AreAlike(failure, expected)))
        {
            terminal.WriteWrapped($"Reproduced: it failed the same way ({expected.Id}).", Tone.Heading);
            return outcome.ExitCode;
        }

        if (result.Operations.Any(operation => IsWaitForPartner(operation) && operation.Errors + result.Iterations.Cancelled > 0))
        {
            terminal.WriteWrapped(
                "Not reproduced: the iteration needs partners, and some instance was left without. Set their number with --partners.",
                Tone.Warning);
            return Math.Max(outcome.ExitCode, (int)Verdict.Failed);
        }

        terminal.WriteWrapped(
            result.Failures.Count > 0 ? "Not reproduced: it failed in another way."
                : "Not reproduced: it did not fail. The backend's state, its load and timing are not replayed; "
                    + $"for a race, try hunt {expected.Scenario}.",
            Tone.Warning);
        return outcome.ExitCode;
    }

    private static bool IsWaitForPartner(OperationResult operation) => operation.Kind == OperationKind.Wait
        && PartnerWaits.Any(prefix => operation.Name.StartsWith(prefix, StringComparison.Ordinal));
}

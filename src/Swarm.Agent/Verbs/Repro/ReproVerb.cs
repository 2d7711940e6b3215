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
        return (int)Conclude(invocation.Terminal, outcome.Result, failure, rerun);
    }

    private static (FailureGroup, FailureCase) Choose(RunResult result, string folder, string? name)
    {
        var cases = result.Failures.OrderBy(failure => failure.Allowed)
            .SelectMany(
                failure => failure.Cases.Select((one, index) => (Name: AgentCommand.CaseName(failure, index), Failure: failure, Case: one)))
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

    private static Verdict Conclude(Terminal terminal, RunResult result, FailureGroup expected, ReproPlan plan)
    {
        if (result.Verdict == Verdict.Interrupted)
        {
            return result.Verdict;
        }

        if (result.Verdict != Verdict.Invalid && result.Failures.Any(failure => FailureReader.AreAlike(failure, expected)))
        {
            terminal.WriteWrapped($"Reproduced: it failed the same way ({expected.Id}).", Tone.Heading);
            return result.Verdict;
        }

        var hasWaitedInVain = result.Iterations.Cancelled > 0
            || result.Operations.Any(operation => operation is { Kind: OperationKind.Wait, Errors: > 0 });
        var (verdict, text) = result switch
        {
            { Verdict: Verdict.Invalid } => (Verdict.Invalid, "Cannot tell: the run was invalid, for the reasons above."),
            _ when plan.NeedsPartners && hasWaitedInVain => (
                Verdict.Failed,
                "Not reproduced: the iteration needs partners, and a wait came to nothing. Set their number with --partners."),
            { Failures: [], Iterations.Cancelled: 0 } when LoneIteration.HasPassed(result) => (
                Verdict.Passed,
                "Not reproduced: it did not fail. The backend's state, its load and timing are not replayed; "
                    + $"for a race, try hunt {expected.Scenario}."),
            _ when LoneIteration.VerdictWithoutPass(result) == Verdict.Failed =>
                (Verdict.Failed, "Not reproduced: it failed in another way."),
            _ => (Verdict.Invalid, "Cannot tell: the iteration did not run to its end."),
        };
        terminal.WriteWrapped(text, Tone.Warning);
        return verdict;
    }
}

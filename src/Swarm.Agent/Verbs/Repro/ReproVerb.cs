using Swarm.Abstractions;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Stories;
using Swarm.Agent.Timeline;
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
        var chosen = StoredCase.Choose(StoredResult.Read(folder), folder, invocation.Arguments.ElementAtOrDefault(1))[0];
        var (_, failure, failed) = chosen;
        var plan = new ReproPlan(stored.Plan, failure, failed, invocation.Settings.Get(LoneIteration.Partners));
        var rerunner = new Rerunner(invocation, chosen);

        // The logs of many tries would bury the one that matters.
        var traced = SettingValues.Empty.With(TimelineFeature.Trace, "true");
        var watched = rerunner.IsRace ? traced : traced.With(GeneralSettings.Log, "debug");
        var run = Planner.Replan(invocation, LoneIteration.Of(stored with { Plan = plan.Plan }, invocation.App))
            .With(request => LoneIteration.Of(request with { Settings = watched.Under(request.Settings) }, invocation.App));

        invocation.Terminal.WriteWrapped(
            $"Running {StoredStory.Subject(failed.Story, failed.Iteration)} again. It failed with: {failure.Cause}");
        using var session = BackendSession.Open(invocation, run);
        var outcome = rerunner.Run(session, run);
        if (rerunner.Passed is { Steps.Count: > 0 } story)
        {
            Tell(invocation.Terminal, story, outcome.Folder!);
        }

        return (int)Conclude(invocation.Terminal, outcome.Result, failure, plan, rerunner);
    }

    private static void Tell(Terminal terminal, Story story, string folder)
    {
        var path = Path.Combine(folder, StoriesFeature.FolderName, "passed.txt");
        ResultFolder.Refusing(folder, () =>
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            File.WriteAllText(path, string.Join('\n', [$"Story of {story.Instance}:", .. StoryText.Full(story), ""]));
        });
        terminal.WriteLine($"Story of {story.Instance}, which passed, in full in {ResultFolder.Show(path)}:");
        terminal.Write(StoryText.Brief(story).Select(line => new Line(line)));
    }

    private static Verdict Conclude(Terminal terminal, RunResult result, FailureGroup expected, ReproPlan plan, Rerunner rerunner)
    {
        if (result.Verdict == Verdict.Interrupted)
        {
            return result.Verdict;
        }

        if (rerunner.IsReproducedBy(result))
        {
            var when = rerunner.Tries == 1 ? "" : FormattableString.Invariant($", in try {rerunner.Tries}");
            terminal.WriteWrapped($"Reproduced: it failed the same way ({expected.Id}){when}.", Tone.Heading);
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
                rerunner.IsRace ? FormattableString.Invariant($"Not reproduced: it did not fail in {rerunner.Tries} tries.")
                    : "Not reproduced: it did not fail. The backend's state, its load and timing are not replayed; "
                        + $"for a race, try hunt {expected.Scenario}."),
            _ when LoneIteration.VerdictWithoutPass(result) == Verdict.Failed =>
                (Verdict.Failed, "Not reproduced: it failed in another way."),
            _ => (Verdict.Invalid, "Cannot tell: the iteration did not run to its end."),
        };
        terminal.WriteWrapped(text, Tone.Warning);
        return verdict;
    }
}

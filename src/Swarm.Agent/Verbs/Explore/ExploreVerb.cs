using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>Looks for the shortest sequence of a scenario's moves that fails.</summary>
internal sealed class ExploreVerb : Verb
{
    public static readonly Setting<long?> Sequences = Setting.LongCount("sequences", "Stop the search after this many sequences.");

    private static readonly Setting<int?> AtOnce =
        Setting.Count("at-once", "How many sequences run at the same time (16, and more while shrinking).", max: 1000);

    public override string Name => "explore";

    public override string Description => "Play many sequences of a scenario's moves, and shrink those that fail into regression tests.";

    public override IReadOnlyList<string> Examples =>
    [
        "explore ExploreGame --time-limit 25s",
        "explore ExploreGame --set Server:LastSeatBug=true --max-errors 1",
        "explore swarm-results/nightly",
    ];

    public override VerbArguments Arguments =>
        new("SCENARIO | DIR [FAILURE]", "A scenario that calls Explore, or the folder of a run in which one failed.", 1, 2);

    public override IReadOnlyList<Setting> Flags => [SearchTime.Limit, Sequences, AtOnce];

    public override bool RunsScenarios => true;

    /// <returns>The verdict, and the folder that was written.</returns>
    public static (Verdict Verdict, string Folder) Explore(Invocation invocation)
    {
        var (subject, settings) = (invocation.Arguments[0], invocation.Settings);
        var (limit, atOnce) = (SearchTime.Of(settings), settings.Get(AtOnce));
        var isScenario = invocation.App.ScenarioTypes.Exists(type => type.Name.Equals(subject, StringComparison.OrdinalIgnoreCase));
        if (!isScenario && (Directory.Exists(subject) || subject.IndexOfAny(['/', '\\']) >= 0))
        {
            return ShrinkStored(invocation, subject, limit, atOnce);
        }

        if (invocation.Arguments.Count > 1)
        {
            throw new UsageException($"explore takes one scenario. Remove \"{invocation.Arguments[1]}\".");
        }

        // Unlike the tries that follow it, the search is a load: it needs evidence, and --max-errors ends it.
        var load = new LoopingPlan(atOnce ?? Exploration.DefaultAtOnce) { Duration = limit, Iterations = settings.Get(Sequences) };
        var planned = Planner.Plan(invocation, load);
        var lone = LoneIteration.Of(planned.Request, invocation.App);
        var run = planned.With(request => lone with { Plan = lone.Plan with { IsTrial = false, MaxErrors = request.Plan.MaxErrors } });
        using var session = BackendSession.Open(invocation, run);
        var exploration = new Exploration(invocation, session, run, limit, atOnce);
        return (exploration.Search(), exploration.Folder);
    }

    public override int Run(Invocation invocation) => (int)Explore(invocation).Verdict;

    private static (Verdict Verdict, string Folder) ShrinkStored(Invocation invocation, string folder, TimeSpan limit, int? atOnce)
    {
        var (stored, result) = (RequestFile.Read(folder), StoredResult.Read(folder));
        var cases = StoredCase.Choose(result, folder, invocation.Arguments.ElementAtOrDefault(1))
            .FindAll(one => one.Case.Moves is not null);
        if (cases is not [{ Failure.Scenario: var scenario }, ..])
        {
            throw new UsageException($"There are no moves to shrink in \"{folder}\": that failure did not come from Explore. Try repro.");
        }

        var parts = stored.Plan.Scenarios.Where(part => part.Name == scenario || part.IsSupporting).OrderBy(part => part.Name != scenario)
            .Select(part => part.Name == scenario ? part with { Load = new LoopingPlan { Iterations = 1 }, IsSupporting = false } : part);
        var alone = stored with { Plan = stored.Plan with { Scenarios = [.. parts] } };
        var run = Planner.Replan(invocation, LoneIteration.Of(alone, invocation.App))
            .With(request => LoneIteration.Of(request, invocation.App));
        using var session = BackendSession.Open(invocation, run);
        var exploration = new Exploration(invocation, session, run, limit, atOnce);
        return (exploration.Shrink(result, cases.Where(one => one.Failure.Scenario == scenario)), exploration.Folder);
    }
}

using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>Searches for the highest load at which the thresholds hold. Each step is an ordinary run, with a folder of its own.</summary>
internal sealed class CapacityVerb : Verb
{
    private static readonly TimeSpan DefaultPause = TimeSpan.FromSeconds(2);

    // Each step has new instances and connections, whose first moments say nothing of the level.
    private static readonly TimeSpan DefaultWarmup = TimeSpan.FromSeconds(1);

    public override string Name => "capacity";

    public override string Description => "Find the highest rate, or number of instances, at which the thresholds hold.";

    public override IReadOnlyList<string> Examples =>
    [
        "capacity Ping --threshold \"Ping p99 < 100ms\"",
        "capacity Ping --from 500/s --to 5000/s -d 30s --env staging",
        "capacity GroupInvite --by instances --threshold \"GroupInvite p90 < 1s\"",
    ];

    public override VerbArguments Arguments =>
        new("SCENARIO[:WEIGHT]...", "One scenario, or a mix that shares the load by weight.", Min: 0);

    public override IReadOnlyList<Setting> Flags => CapacitySettings.All;

    public override bool RunsScenarios => true;

    public override int Run(Invocation invocation)
    {
        var range = CapacitySettings.RangeOf(invocation.Settings, invocation.Problems);
        var first = PlanAt(range.From, range, invocation);
        var plan = first.Request.Plan;
        if (plan.Thresholds.Count == 0)
        {
            throw new UsageException(
                $"capacity needs a limit to search for, since a slow backend fails nothing. Add one, "
                    + $"like --threshold \"{plan.Scenarios[0].Name} p99 < 100ms\".");
        }

        using var session = BackendSession.Open(invocation, first);
        session.Aim(first);
        var folder = ResultFolder.Create(first.Request.Settings.Get(GeneralSettings.Out), "capacity-" + plan.Scenarios[0].Name);
        var view = new CapacityView(invocation.Terminal, range);
        view.Begin(plan);
        PreparedRun Prepare(double level) =>
            level == range.From ? first : PlanAt(level, range, invocation with { Problems = new Problems() });
        var judge = new StepJudge();
        var result = Search(
            invocation, range, view, judge, (level, number) => Step(session, judge, Prepare, level, folder, number));
        var unwritten = ResultFolder.TryWriteJson(Path.Combine(folder, ResultFolder.CapacityFile), result);
        view.End(result, folder);
        if (unwritten is not null)
        {
            invocation.Terminal.Error($"{unwritten} Keep this output.");
            return Math.Max((int)result.Verdict, (int)Verdict.Invalid);
        }

        return (int)result.Verdict;
    }

    private static CapacityResult Search(
        Invocation invocation, CapacityRange range, CapacityView view, StepJudge judge, Func<double, int, CapacityStep> run)
    {
        var (search, steps) = (new CapacitySearch(range), new List<CapacityStep>());
        while (search.Next() is { } level)
        {
            var pause = steps is [.., { Verdict: not Verdict.Passed }]
                ? invocation.Settings.Get(CapacitySettings.Pause) ?? DefaultPause
                : TimeSpan.Zero;
            if (invocation.Interrupted.WaitHandle.WaitOne((int)Math.Min(pause.TotalMilliseconds, int.MaxValue)))
            {
                break;
            }

            var step = run(level, steps.Count + 1);
            steps.Add(step);
            view.Show(steps.Count, step, isSecondTry: search.HasHeld(level));
            if (step.Verdict != Verdict.Interrupted)
            {
                search.Record(level, held: step.Verdict == Verdict.Passed);
            }
        }

        return CapacityResult.Of(range, search, steps.ConvertAll(judge.Reconsider), invocation.Interrupted.IsCancellationRequested);
    }

    private static CapacityStep Step(
        BackendSession session, StepJudge judge, Func<double, PreparedRun> prepare, double level, string folder, int number)
    {
        var name = $"step-{number:00}";
        try
        {
            var outcome = session.Execute(prepare(level), new ExecutionOptions { Quiet = true, Folder = Path.Combine(folder, name) });
            return judge.Judge(level, outcome.Result, name);
        }
        catch (UsageException refused) when (number > 1)
        {
            // The first level ran, so it is this level that does not fit, as with the descriptor limit here or on an agent's machine.
            return new CapacityStep(level, Verdict.Invalid, refused.Problems);
        }
    }

    // Planned anew for each level, since the number of supporting instances may follow it.
    private static PreparedRun PlanAt(double level, CapacityRange range, Invocation invocation)
    {
        var run = Planner.Plan(invocation, CapacitySettings.LoadAt(level, range, invocation.Settings));
        return run.Request.Plan.Warmup == TimeSpan.Zero && !invocation.Settings.Has(PlanSettings.Warmup)
            ? run.With(request => request with { Plan = request.Plan with { Warmup = DefaultWarmup } })
            : run;
    }
}

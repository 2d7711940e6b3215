using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Verbs.Repro;
using Swarm.Bots.Stories;
using Swarm.Core.Exploring;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>One exploration: a search or a stored run gives failures, and each is shrunk, confirmed and written down.</summary>
internal sealed class Exploration(Invocation invocation, BackendSession session, PreparedRun run, TimeSpan timeLimit, int? atOnce)
{
    public const int DefaultAtOnce = 16;

    private const int Confirmations = 8;
    private const int MaxPasses = 2;

    private static readonly TimeSpan MaxShrinking = TimeSpan.FromMinutes(5);

    // Most candidates have lost a move that a later one needs, and the wait for that one is in vain.
    private static readonly TimeSpan HurriedMoveWait = TimeSpan.FromMilliseconds(50);

    private readonly string _scenario = run.Request.Plan.Scenarios[0].Name;

    // Who gives --at-once may have sequences that share an account, or a backend that takes no more, so it bounds every run.
    private readonly int _mostAtOnce = atOnce ?? int.MaxValue;
    private readonly Findings _findings = new();
    private readonly Patience _patience = new();
    private readonly SeededRandom _seeds = new(SeededRandom.Derive((ulong)run.Request.Plan.Seed, nameof(Exploration)));

    public string Folder { get; } =
        ResultFolder.Create(run.Request.Settings.Get(GeneralSettings.Out), $"explore-{run.Request.Plan.Scenarios[0].Name}");

    public Verdict Search()
    {
        var sequences = Figures.Count(atOnce ?? DefaultAtOnce, "sequence");
        invocation.Terminal.WriteWrapped($"Exploring {_scenario} for up to {Figures.Duration(timeLimit)}, "
            + FormattableString.Invariant($"{sequences} at once, from seed {run.Request.Plan.Seed}."));
        var direction = new Direction(_scenario) { Guide = new SearchGuide(), Patience = _patience, Failed = _findings.Add };
        var searched = Execute(run.Request, direction);
        ShrinkAll(searched);
        return Present(searched, ExploreVerdict.OfSearch(searched, _findings));
    }

    public Verdict Shrink(RunResult stored, IEnumerable<StoredCase> cases)
    {
        foreach (var (_, failure, one) in cases)
        {
            _findings.Add(failure with { Cases = [one] }, one.Moves!);
        }

        // Playing them as they were shows whether they need the crowd, and teaches how long a wait may be cut to.
        var whole = new Direction(_scenario) { Patience = _patience };
        var copies = _findings.All.SelectMany(finding => Copies(finding, finding.Shortest));
        ShrinkAll(Play(run.Request, whole, [.. copies.Take(_mostAtOnce)]).Result);
        return Present(stored, ExploreVerdict.OfStored(_findings));
    }

    private static IEnumerable<(Finding, MoveScript)> Copies(Finding finding, MoveScript script) =>
        Enumerable.Repeat((finding, script), Confirmations);

    private void ShrinkAll(RunResult earlier)
    {
        if (_findings.All.Count == 0)
        {
            return;
        }

        invocation.Terminal.WriteLine($"Shrinking {Figures.Count(_findings.All.Count, "failure")}.");
        var hurried = ShortWaits.Of(run.Request, earlier, ShortWaits.SlowestMs(earlier, operation => operation.P99Ms));
        TryOtherSeeds(hurried);
        var misled = Shorten(_findings.All, hurried, _patience);

        // A sequence that was only slow has passed for one that fails, and led the shrinking astray. Full waits cannot be misled so.
        misled.ForEach(finding => finding.Shortest = finding.Shown.Script);
        Shorten(misled, run.Request, patience: null);
    }

    // Tries with one seed draw the same names for their rooms and accounts, and so meet on the backend. A failure keeps its seeds only if
    // it comes back far more often with them.
    private void TryOtherSeeds(RunRequest request)
    {
        var direction = new Direction(_scenario) { Patience = _patience };
        var others = FailuresOf(_findings.All, WithNewSeeds);
        var own = FailuresOf(_findings.All.Where(finding => others[finding].Count() is > 0 and < Confirmations / 2), script => script);
        foreach (var finding in _findings.All)
        {
            finding.TakesAnySeed = others[finding].Any() && 2 * others[finding].Count() >= own[finding].Count();
            finding.FailingShare = (finding.TakesAnySeed ? others : own)[finding].Count() / (double)Confirmations;
        }

        ILookup<Finding, Example> FailuresOf(IEnumerable<Finding> findings, Func<MoveScript, MoveScript> seeded) => findings
            .SelectMany(finding => Copies(finding, finding.Shown.Script).Select(_ => (finding, seeded(finding.Shown.Script))))
            .Chunk(_mostAtOnce)
            .SelectMany(batch => Play(request, direction, batch).Failed)
            .SelectMany(failed => failed, (failed, example) => (failed.Key, example))
            .ToLookup(one => one.Key, one => one.example);
    }

    private MoveScript WithNewSeeds(MoveScript script) =>
        script with { SetUpSeed = (ulong)_seeds.NextInt64(), RunSeed = (ulong)_seeds.NextInt64() };

    /// <returns>The findings that came back only with more moves than they had been shrunk to.</returns>
    private List<Finding> Shorten(IReadOnlyList<Finding> findings, RunRequest request, Patience? patience)
    {
        var shrinkers = findings.ToDictionary(one => one, one => new SequenceShrinker(one.Shown.Script, one.Shortest, one.FailingShare));
        var direction = new Direction(_scenario) { Patience = patience, MoveWait = HurriedMoveWait, IsHurried = true };
        var (began, allowed) = (TimeProvider.System.GetTimestamp(), SearchTime.ToShrink(timeLimit));
        for (var open = findings.ToList(); open.Count > 0; open.RemoveAll(IsOutOfTime))
        {
            var width = atOnce ?? Math.Max(DefaultAtOnce, 3 * DefaultAtOnce / open.Count);
            List<(Finding Finding, MoveScript Script)> round =
                [.. open.SelectMany(finding => shrinkers[finding].NextRound(width).Select(script => (finding, script)))];
            open.ForEach(finding => finding.MayShrinkFurther = round.Exists(candidate => candidate.Finding == finding));
            open.RemoveAll(finding => !finding.MayShrinkFurther);
            foreach (var failed in round.Chunk(_mostAtOnce).SelectMany(batch => Play(request, direction, batch).Failed))
            {
                shrinkers[failed.Key].Learn([.. failed.Select(example => example.Script)]);
            }
        }

        var refuted = Confirm(findings, finding => [shrinkers[finding].Best]);
        Confirm(refuted, finding => shrinkers[finding].History.SkipLast(1).TakeLast(2).Reverse().Append(finding.Shown.Script));
        var misled = refuted.FindAll(finding => finding.Confirmed?.Script.Steps.Count > shrinkers[finding].Best.Steps.Count);
        misled.ForEach(finding => finding.MayShrinkFurther = true);
        return misled;

        // A busy machine plays few rounds in the time allowed, so that does not stop a sequence which is still getting shorter.
        bool IsOutOfTime(Finding finding) => TimeProvider.System.GetElapsedTime(began) is var spent
            && spent >= allowed && (spent >= MaxShrinking || !shrinkers[finding].IsGaining);
    }

    /// <summary>Plays scripts with the scenario's own timeouts, since a wait that was cut short proves nothing.</summary>
    /// <returns>The findings that did not come back.</returns>
    private List<Finding> Confirm(IReadOnlyList<Finding> findings, Func<Finding, IEnumerable<MoveScript>> scriptsOf)
    {
        var (direction, open) = (new Direction(_scenario), findings.ToList());
        for (var pass = 0; pass < MaxPasses; pass++)
        {
            // Read batch by batch, so the copies of a finding that an earlier batch has confirmed are not played.
            var round = findings.SelectMany(finding =>
                scriptsOf(finding).SelectMany(script => Copies(finding, script)).Where(_ => open.Contains(finding)));
            foreach (var failed in round.Chunk(_mostAtOnce).SelectMany(batch => Play(run.Request, direction, batch).Failed))
            {
                if (failed.Where(one => one.Failure.Cases.Count > 0).MinBy(one => one.Script.Steps.Count) is { } example)
                {
                    failed.Key.Confirmed = example;
                    open.Remove(failed.Key);
                }
            }
        }

        return open;
    }

    /// <summary>Plays each script on an instance of its own, and gives those that failed as their finding did.</summary>
    private (RunResult Result, ILookup<Finding, Example> Failed) Play(
        RunRequest request, Direction direction, (Finding Finding, MoveScript Script)[] round)
    {
        ConcurrentQueue<Example> failures = [];
        var scripts = Array.ConvertAll(round, one => one.Finding.TakesAnySeed ? WithNewSeeds(one.Script) : one.Script);
        var load = new RerunPlan(round.Length, stoppingAfter: request.Plan.Grace);
        var plan = request.Plan with
        {
            Scenarios = [request.Plan.Scenarios[0] with { Load = load }, .. request.Plan.Scenarios.Skip(1)],
            MaxErrors = null,
            IsTrial = true,
        };
        var result = Execute(request with { Plan = plan }, direction with
        {
            ScriptOf = scripts.ElementAtOrDefault,
            Failed = (failure, played) => failures.Enqueue(new Example(failure, played)),
        });
        var alike =
            from example in failures
            let finding = round.ElementAtOrDefault(example.Failure.Instance).Finding
            where result.Verdict != Verdict.Invalid && finding is not null && _findings.Of(example.Failure) == finding
            select (finding, example);
        return (result, alike.ToLookup(one => one.finding, one => one.example));
    }

    private RunResult Execute(RunRequest request, Direction direction)
    {
        var options = new ExecutionOptions
        {
            Quiet = true,
            KeepsFiles = false,
            AddServices = services => services.AddSingleton(direction).AddSingleton(RecorderLimits.Full),
        };
        var result = session.Execute(run with { Request = request }, options).Result;
        invocation.Interrupted.ThrowIfCancellationRequested();
        return result;
    }

    private Verdict Present(RunResult result, (Verdict Verdict, IEnumerable<string> Reasons) judged)
    {
        var shrunk = _findings.All.Select(finding => finding.Shown.Failure with
        {
            Count = Math.Max(finding.Count, finding.First.Failure.Count),
            Cases = [finding.Shown.Failure.Cases[0] with { Moves = finding.Shown.Script }],
        });
        var stored = FoundFolder.Write(invocation.App, Folder, run.Request, result with
        {
            Verdict = judged.Verdict,
            Reasons = [.. judged.Reasons],
            Failures = [.. shrunk, .. result.Failures.Where(IsLeftOver)],
        });
        var writer = new ReplayWriter(invocation.App, run.Hidden.Plan.Scenarios[0]);
        new ExploreView(invocation.Terminal, Folder).Print(
            stored, [.. _findings.All.Zip(stored.Failures, (finding, failure) => (finding, failure, writer.Save(Folder, finding)))]);
        return stored.Verdict;

        bool IsLeftOver(FailureGroup failure) =>
            _findings.Of(failure) is null && run.Request.Plan.Scenarios.Any(part => part.Name == failure.Scenario);
    }
}

using Swarm.Reports.Comparison;
using Swarm.Results;

namespace Swarm.Reports.Trends;

/// <summary>The newest run beside the earlier ones of its plan, and one verdict. If it cannot tell, that is <c>invalid</c>.</summary>
internal sealed class Trend
{
    private const int NamesListed = 5;

    private readonly Tolerance _tolerance;

    /// <param name="given">At least one, in any order.</param>
    /// <param name="tolerance">What a regression must exceed, as in a comparison of two runs.</param>
    public Trend(IEnumerable<TrendRun> given, Tolerance tolerance)
    {
        _tolerance = tolerance;

        // A run whose clock never started may be the newest, and must not be passed over for an older one.
        List<TrendRun> all = [.. given.OrderBy(run => run.Time)];
        Newest = all[^1];
        var samePlan = all.ToLookup(run => !PlanFacts.Differences(run.Totals.Plan, Newest.Totals.Plan).Any());
        Runs = [.. samePlan[true].Where(run => run.IsValid)];
        Subjects = Runs.Count == 0 ? [] : [.. TrendSubject.AllOf(Runs, tolerance)];
        Warnings =
        [
            .. LeftOut(samePlan[false], "another plan than the newest"),
            .. LeftOut(samePlan[true].Where(run => !run.IsValid), "figures that cannot be relied on"),
            .. Newest.Totals.Verdict == Verdict.Failed
                ? ["The newest run itself failed. This follows its figures only."]
                : Array.Empty<string>(),
        ];
        Regressions = Newest.IsValid
            ? [.. Subjects.SelectMany(subject => subject.Lines.Where(line => HasRegressed(subject, line)).Select(line => (subject, line)))]
            : [];
        string[] doubts = [.. Doubts()];
        Reasons = [.. doubts, .. Regressions.Select(regression => Describe(regression.Subject, regression.Line))];
        Verdict = doubts.Length > 0 ? Verdict.Invalid : Regressions.Count > 0 ? Verdict.Failed : Verdict.Passed;
    }

    public TrendRun Newest { get; }

    /// <summary>The valid runs of the newest one's plan, oldest first.</summary>
    public IReadOnlyList<TrendRun> Runs { get; }

    public IReadOnlyList<TrendSubject> Subjects { get; }

    public IReadOnlyList<(TrendSubject Subject, TrendLine Line)> Regressions { get; }

    public IReadOnlyList<string> Warnings { get; }

    public IReadOnlyList<string> Reasons { get; }

    public Verdict Verdict { get; }

    public string Headline => Verdict switch
    {
        Verdict.Passed => $"passed: {Newest.Name} is no worse than the usual spread of {Figures.Count(Runs.Count - 1, "earlier run")}",
        Verdict.Failed => $"failed: {Newest.Name} is worse than usual",
        _ => "invalid: these runs show no trend",
    };

    /// <summary>A sentence for each lasting change of a figure, for better or worse.</summary>
    public IEnumerable<string> Steps() =>
        from subject in Subjects
        from line in subject.Lines
        from step in line.Steps()
        select $"{subject.Name} {line.Figure} stepped {(step.Side > 0 ? "up" : "down")} at {line.Points[step.At].Run.Name}, "
            + $"from {line.Write(line.Points[step.At - 1].Value)} to {line.Write(line.Points[step.At].Value)}.";

    private static IEnumerable<string> LeftOut(IEnumerable<TrendRun> runs, string why) => runs.Count() is > 0 and var count
        ? [$"Left out for {why}: {string.Join(", ", runs.TakeLast(NamesListed).Select(run => run.Name))}"
            + (count > NamesListed ? $" and {Figures.Count(count - NamesListed)} more." : ".")]
        : [];

    private static string Describe(TrendSubject subject, TrendLine line) =>
        $"{subject.Name} {line.Figure} is {line.Write(line.Points[^1].Value)}, where {line.Write(line.Usual!.Value.Middle)} is usual. "
        + $"It stepped at {line.Points[line.WorseSince()].Run.Name}.";

    // Dozens of figures are looked at, and the spread of a few runs is itself uncertain. So the newest must also have regressed, by the
    // tests of a comparison, against the earlier run that is nearest to the usual.
    private bool HasRegressed(TrendSubject subject, TrendLine line)
    {
        if (!line.EndsWorse || line.Points[^1].Run != Newest)
        {
            return false;
        }

        MeasuredOperation In(TrendRun run) =>
            new(run.Whole, run.Whole.Operations.First(row => (row.Kind, row.Name) == (subject.Kind, subject.Name)));
        var typical = line.Points.SkipLast(1).TakeLast(UsualSpread.MaxRuns)
            .MinBy(point => Math.Abs(point.Value - line.Usual!.Value.Middle));
        return new OperationComparer(In(typical.Run), In(Newest), _tolerance).Changes(withThroughput: true)
            .Any(change => change.Figure == line.Figure && change.Finding == Finding.Regressed);
    }

    private IEnumerable<string> Doubts()
    {
        if (!Newest.IsValid)
        {
            yield return $"The newest run, {Newest.Name}, is {ResultWords.Of(Newest.Totals.Verdict)}, so its figures cannot be relied on. "
                + string.Concat(Newest.Totals.Reasons.Take(1));
        }
        else if (Runs.Count <= UsualSpread.MinRuns)
        {
            yield return $"{Newest.Name} has {Figures.Count(Runs.Count - 1, "earlier run")} with the same plan, and a spread needs "
                + $"{Figures.Count(UsualSpread.MinRuns)}. Name more runs, or use compare.";
        }
        else if (Regressions.Count == 0)
        {
            foreach (var scenario in Newest.Totals.Plan.Scenarios.Where(scenario => !scenario.IsSupporting && !IsJudged(scenario.Name)))
            {
                yield return $"Even p50 needs {Figures.Count(OperationComparer.MinSamples)} timed iterations of {scenario.Name}, "
                    + $"in the newest run and in {Figures.Count(UsualSpread.MinRuns)} earlier ones. Make longer runs.";
            }
        }
    }

    private bool IsJudged(string scenario) => Subjects.Any(subject => (subject.Kind, subject.Name) == (OperationKind.Iteration, scenario)
        && subject.Lines.Any(line => line is { Figure: "p50", Usual: not null } && line.Points[^1].Run == Newest));
}

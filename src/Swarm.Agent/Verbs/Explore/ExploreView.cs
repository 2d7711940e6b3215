using Swarm.Abstractions;
using Swarm.Agent.Display;
using Swarm.Agent.Reports;
using Swarm.Agent.Storage;
using Swarm.Agent.Stories;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>What is printed when an exploration has ended.</summary>
internal sealed class ExploreView(Terminal terminal, string folder)
{
    private const string Indent = "  ";

    /// <param name="result">As it is stored.</param>
    /// <param name="found">Each finding, its failure in that result, and the path of its scenario if one was written.</param>
    public void Print(RunResult result, IReadOnlyList<(Finding Finding, FailureGroup Failure, string? Scenario)> found)
    {
        var (width, moves) = (terminal.MessageWidth, result.Moves.Sum(move => move.Outcomes.Values.Sum()));
        var idle = result.Moves.Where(move => move.Outcomes.Count == 0).Select(move => move.Name).ToList();
        var others = result with { Failures = [.. result.Failures.Skip(found.Count)] };
        IEnumerable<Line>[] sections =
        [
            CoverageLines.Moves(result, terminal.TableWidth),
            CoverageLines.Properties(result, terminal.TableWidth),
            [
                new($"{Figures.Count(result.Iterations.Started, "sequence")} played {Figures.Count(moves, "move")}, "
                    + $"with {Figures.Count(result.Moves.Sum(move => move.Outcomes.Count), "pair")} of move and outcome."),
                .. idle.Count == 0 ? [] : Line.Wrap(string.Join(", ", idle), width, "Moves that never ran: ", Tone.Warning),
            ],
            .. found.Select((one, index) =>
                Tell(Invariant($"Failure {index + 1} of {found.Count}: "), one.Finding, one.Failure, one.Scenario)),
            FailureLines.Of(ExplainedResult.OfStored(others, folder), width),
            result.Warnings.SelectMany(warning => Line.Wrap(warning, width, "warning: ", Tone.Warning)),
            [new($"Results: {ResultFolder.Show(folder)}"), new(ReportFeature.Footnote(folder))],
            ResultSummary.VerdictOf(result, width),
        ];
        ResultSummary.PrintSections(terminal, sections);
    }

    private static string Words(MoveStep step, int index)
    {
        var when = step.OverlapMs switch { null => "", 0 => "at the same time, ", var gap => Invariant($"meanwhile, {gap} ms later, ") };
        return Invariant($"{Indent}{index + 1,3}. {when}{step}{(step.Outcome is null or "ok" ? "" : $": {step.Outcome}")}");
    }

    private IEnumerable<Line> Tell(string title, Finding finding, FailureGroup failure, string? scenario)
    {
        var (steps, width) = (finding.Shown.Script.Steps, terminal.MessageWidth);
        var length = Figures.Count(steps.Count, "move");
        var summary = finding.Confirmed is null ? $"It did not come back, so these are its {length} as they were played:"
            : steps.Count == 0 ? "It fails without any move."
            : finding.MayShrinkFurther ? $"The shortest sequence found in time has {length}:"
            : $"The shortest sequence has {length}:";
        return
        [
            .. Line.Wrap($"{failure.Cause}{(failure.Location is null ? "" : $" ({failure.Location})")}", width, title, Tone.Bad),
            .. SafeText.Lines(failure.Message).Skip(1).SelectMany(line => Line.Wrap(line, width, Indent)),
            new(Indent + summary, Tone.Heading),
            .. steps.Select((step, index) => new Line(Words(step, index))),
            new($"{Indent}Story, in full in {ResultFolder.Show(Path.Combine(folder, StoriesFeature.FolderName, failure.Id))}.txt:"),
            .. StoryText.Brief(failure.Cases[0].Story).Select(line => new Line(Indent + line)),
            .. scenario is null ? [] : (Line[])[new($"{Indent}Scenario: {ResultFolder.Show(scenario)}")],
            new($"{Indent}Repro: {failure.Repro}"),
        ];
    }
}

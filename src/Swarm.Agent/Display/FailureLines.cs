using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Failures grouped by cause, each with its place in the scenario and its first example.</summary>
internal static class FailureLines
{
    private const int GroupsShown = 10;
    private const int MessageLines = 12;
    private const string Indent = "    ";

    public static IEnumerable<Line> Of(ExplainedResult outcome, int width)
    {
        var failures = outcome.Result.Failures.OrderBy(failure => failure.Allowed).ToList();
        if (failures.Count == 0)
        {
            return [];
        }

        var rest = failures.Skip(GroupsShown).ToList();
        return
        [
            new("Failures", Tone.Heading),
            .. failures.Take(GroupsShown).SelectMany(failure => Of(failure, outcome.Explanations[failure.Id], width)),
            .. rest.Count == 0 ? [] : Line.Wrap(
                $"{Figures.Count(rest.Sum(failure => failure.Count))} more, with {Figures.Count(rest.Count, "other cause")}, "
                    + "are in result.json.",
                width,
                "  "),
        ];
    }

    public static string Headline(FailureGroup failure)
    {
        var where = failure.Step switch
        {
            FailureStep.Call => $"{failure.Scenario}, in a call that it caught",
            FailureStep.Idle => $"{failure.Scenario}, between iterations",
            var step => $"{failure.Scenario}.{step}",
        };
        return $"{Figures.Count(failure.Count)} x {where}{(failure.Location is null ? "" : $" at {failure.Location}")}"
            + (failure.Allowed ? " (allowed by a threshold)" : "");
    }

    private static IEnumerable<Line> Of(FailureGroup failure, IEnumerable<string> explanation, int width)
    {
        var message = PlainText.Wrap(failure.Message, width, Indent).ToList();
        string?[] example =
        [
            $"first at {Figures.Seconds(failure.FirstSeconds)}",
            failure.Iteration is { } iteration ? FormattableString.Invariant($"iteration {iteration}") : null,
            failure.Bot is null ? null : $"bot {failure.Bot}",
            failure.TraceId is null ? null : $"trace {failure.TraceId}",
            failure.Count > 1 ? $"last at {Figures.Seconds(failure.LastSeconds)}" : null,
        ];
        return
        [
            .. Line.Wrap(Headline(failure), width, "  ", failure.Allowed ? Tone.Warning : Tone.Bad),
            .. message.Take(MessageLines).Select(line => new Line(line)),
            .. message.Count > MessageLines ? Line.Wrap("(the rest is in result.json)", width, Indent, Tone.Faint) : [],
            .. Line.Wrap(string.Join(", ", example.OfType<string>()), width, Indent, Tone.Faint),

            // Not wrapped: these are laid out already, or are commands to copy.
            .. explanation.SelectMany(SafeText.Lines).Select(line => new Line((Indent + line).TrimEnd())),
        ];
    }
}

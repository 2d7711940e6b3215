using System.Text;
using System.Xml;
using System.Xml.Linq;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Reports.Exports;

/// <summary>
/// A run as JUnit XML: one test case for the verdict, one for each threshold and one for each cause of failure. The verdict's case
/// fails whenever the run did not pass, so a CI system that reads only this file agrees with the exit code.
/// </summary>
internal static class JUnitReport
{
    /// <param name="output">Where it goes.</param>
    /// <param name="result">The run.</param>
    /// <param name="folder">
    /// The run's folder. A CI system merges cases of the same class and name, so that a pass could hide a failure. The folder is all that
    /// is sure to differ between two runs of a job, and yet can be the same in the next job.
    /// </param>
    public static void Write(Stream output, RunResult result, string folder)
    {
        var title = Text($"{PlanFacts.Title(result.Plan)} ({folder})");
        XElement[] cases =
        [
            Case(title, "verdict", result.ElapsedSeconds, ProblemOf(result), Lines(result.Warnings)),
            .. result.Thresholds.Select(threshold => Case(title, NameOf(threshold), 0, ProblemOf(threshold), threshold.Detail)),
            .. result.Failures.Where(group => !group.Allowed)
                .Select(group => Case(title, $"{group.Cause} [{group.Id}]", 0, ProblemOf(group), "")),
        ];
        XAttribute[] totals =
        [
            new("name", title),
            new("tests", cases.Length),
            new("failures", cases.Elements("failure").Count()),
            new("errors", cases.Elements("error").Count()),
            new("time", Invariant($"{result.ElapsedSeconds:0.###}")),
        ];
        var timestamp = result.StartedAt is { } start ? new XAttribute("timestamp", Invariant($"{start.UtcDateTime:s}")) : null;
        using var writer = XmlWriter.Create(output, new XmlWriterSettings { Indent = true, Encoding = new UTF8Encoding(false) });
        new XElement("testsuites", totals, new XElement("testsuite", totals, timestamp, cases)).Save(writer);
    }

    // A CI system tells cases apart by name, and a threshold with a * has a case for each match.
    private static string NameOf(ThresholdResult threshold) =>
        threshold.Expression.StartsWith(threshold.Subject, StringComparison.Ordinal)
            ? threshold.Expression
            : $"{threshold.Expression} [{threshold.Subject}]";

    private static XElement Case(string suite, string name, double seconds, XElement? problem, string output) => new(
        "testcase",
        new XAttribute("classname", suite),
        new XAttribute("name", Text(name)),
        new XAttribute("time", Invariant($"{seconds:0.###}")),
        problem,
        output.Length > 0 ? new XElement("system-out", Text(output)) : null);

    // A run that is invalid or interrupted says nothing about the backend, which is what JUnit calls an error.
    private static XElement? ProblemOf(RunResult result) => result.Verdict == Verdict.Passed ? null : Problem(
        result.Verdict == Verdict.Failed ? "failure" : "error",
        ResultWords.Of(result.Verdict),
        result.Reasons is [var first, ..] ? first : "",
        Lines(result.Reasons));

    private static XElement? ProblemOf(ThresholdResult threshold) => threshold.Status == ThresholdStatus.Held ? null
        : Problem("failure", ResultWords.Of(threshold.Status), threshold.Detail, $"{threshold.Expression}: {threshold.Detail}");

    private static XElement ProblemOf(FailureGroup group) => Problem(
        "failure",
        ResultWords.Of(group.Step),
        Invariant($"{group.Count:N0} × {group.Cause}"),
        Lines([group.Message, group.Location, group.Repro, group.StackTrace]));

    private static XElement Problem(string element, string type, string message, string detail) =>
        new(element, new XAttribute("type", type), new XAttribute("message", Text(message)), Text(detail));

    private static string Lines(IEnumerable<string?> lines) => string.Join('\n', lines.OfType<string>());

    /// <summary>XML has no way at all to hold control characters, half of a surrogate pair, U+FFFE or U+FFFF.</summary>
    private static string Text(string text) => string.Concat(Lines(SafeText.Lines(text).Select(SafeText.Escape)).EnumerateRunes()
        .Select(rune => rune.Value is 0xFFFE or 0xFFFF ? Rune.ReplacementChar : rune));
}

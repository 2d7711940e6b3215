using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;

namespace Swarm.Core.Failures;

/// <summary>Finds the file and line at which a scenario failed.</summary>
internal static partial class FailureLocation
{
    /// <summary>The innermost line in the scenario's class, or else in its assembly.</summary>
    public static string? Of(Exception error, Type scenarioType)
    {
        var own = error is BotFailedException { InnerException: { } inner } ? Of(inner, scenarioType) : null;
        if (own is not null)
        {
            return own;
        }

        var frames = new StackTrace(error, fNeedFileInfo: true).GetFrames();
        return OfAssert(error, frames, scenarioType) ?? OfFrames(frames, scenarioType) ?? OfText(error.StackTrace ?? "", scenarioType);
    }

    private static string? OfAssert(Exception error, StackFrame[] frames, Type scenarioType)
    {
        // An assert of another class may read like one of the scenario's.
        var caller = frames.Select(frame => frame.GetMethod())
            .FirstOrDefault(method => method?.DeclaringType?.Assembly != error.GetType().Assembly);
        if (caller is not null && !IsWithin(caller.DeclaringType, scenarioType))
        {
            return null;
        }

        var quoted = WrittenAsserts.QuotedBy(error.Message, scenarioType);
        return (quoted.Count > 1 ? quoted.FindAll(each => each.Method == caller) : quoted) is [var only]
            ? Place(only.File, only.Line)
            : null;
    }

    private static string? OfFrames(StackFrame[] frames, Type scenarioType)
    {
        var placed = Array.FindAll(frames, frame => frame.GetFileName() is not null && frame.GetFileLineNumber() > 0);
        var found = Array.Find(placed, frame => IsWithin(frame.GetMethod()?.DeclaringType, scenarioType))
            ?? Array.Find(placed, frame => frame.GetMethod()?.DeclaringType?.Assembly == scenarioType.Assembly);
        return found is null ? null : Place(found.GetFileName()!, found.GetFileLineNumber());
    }

    // An assert that the scenario caught comes here without having been thrown, and has its trace only as text.
    private static string? OfText(string trace, Type scenarioType)
    {
        var written = WrittenFrame().Matches(trace)
            .FirstOrDefault(frame => frame.Groups["method"].Value.Contains($"{scenarioType.Name}.", StringComparison.Ordinal));
        return written is null
            ? null
            : Place(written.Groups["file"].Value, int.Parse(written.Groups["line"].ValueSpan, CultureInfo.InvariantCulture));
    }

    private static string Place(string file, int line) =>
        string.Create(CultureInfo.InvariantCulture, $"{file.Split('/', '\\')[^1]}:{line}");

    // Async methods and lambdas are compiled to nested types.
    private static bool IsWithin(Type? type, Type outer) => type is not null && (type == outer || IsWithin(type.DeclaringType, outer));

    [GeneratedRegex(@"^\s*at (?<method>.+?) in (?<file>.+):line (?<line>[0-9]{1,9})", RegexOptions.Multiline)]
    private static partial Regex WrittenFrame();
}

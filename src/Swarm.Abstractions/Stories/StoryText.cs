using System.Globalization;
using System.Text;

namespace Swarm.Abstractions;

/// <summary>Writes a story as plain lines, one a step, for terminals, test messages and files.</summary>
internal static class StoryText
{
    private const int BriefSteps = 24;
    private const int BriefLength = 160;
    private const int MaxBotLength = 24;

    /// <summary>The last steps, with long messages cut.</summary>
    public static IEnumerable<string> Brief(Story story) => Lines(story, BriefSteps, BriefLength);

    /// <summary>Everything that the story holds.</summary>
    public static IEnumerable<string> Full(Story story) => Lines(story, int.MaxValue, int.MaxValue);

    private static IEnumerable<string> Lines(Story story, int maxSteps, int maxLength)
    {
        // A wait that nothing interrupted takes one line, which says how long it was.
        var all = story.Steps.Where((step, index) => !EndsWith(step, story.Steps.ElementAtOrDefault(index + 1))).ToList();
        var steps = all.TakeLast(maxSteps).ToList();
        var botWidth = Math.Min(MaxBotLength, steps.Max(static step => step.Bot?.Length) ?? 0);
        if (story.Omitted + all.Count - steps.Count is > 0 and var earlier)
        {
            yield return string.Create(CultureInfo.InvariantCulture, $"{"",11}  ({earlier} earlier {(earlier == 1 ? "step" : "steps")})");
        }

        foreach (var step in steps)
        {
            var bot = BoundedText.Cut(step.Bot ?? "", MaxBotLength).PadRight(botWidth);
            yield return OneLine(string.Create(
                CultureInfo.InvariantCulture, $"{step.AtMs,8:0.0} ms  {bot}  {Verb(step),-7}  {Details(step, maxLength)}"));
        }
    }

    private static bool EndsWith(StoryStep step, StoryStep? next) =>
        step.Kind == StepKind.WaitBegan && next?.Kind == StepKind.WaitEnded && (next.Bot, next.Name) == (step.Bot, step.Name);

    private static string Verb(StoryStep step) => step.Kind switch
    {
        StepKind.Connect => "connect",
        StepKind.Disconnect => "closed",
        StepKind.Request => "sends",
        StepKind.Reply => "reply",
        StepKind.Push => "push",
        StepKind.WaitBegan => "waits",
        StepKind.WaitEnded => "waited",
        StepKind.Blackboard => "board",
        StepKind.Fault => "fault",
        StepKind.Move => "MOVE",
        _ => "FAILED",
    };

    private static string Details(StoryStep step, int maxLength)
    {
        var words = step.Name.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries);
        var text = new StringBuilder(string.Join(' ', words.SkipWhile(word => step.Kind == StepKind.Connect && word == Verb(step))));
        if (step.TookMs is { } took)
        {
            var injected = step.InjectedMs is { } ms ? string.Create(CultureInfo.InvariantCulture, $", {ms:0.0} injected") : "";
            text.Append(CultureInfo.InvariantCulture, $" ({took:0.0} ms{injected})");
        }

        Append(" ", step.Message, maxLength);
        Append("  !! ", step.Error, Math.Max(maxLength, 3 * BriefLength));
        Append("  <- ", step.Remark, maxLength);
        return text.ToString();

        void Append(string prefix, string? part, int length) => text.Append(part is null ? "" : prefix + BoundedText.Cut(part, length));
    }

    // Text from a server must not move the cursor, colour the terminal or reverse the line.
    private static string OneLine(string text) => string.Concat(text.Select(static letter =>
        char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202E') or (>= '\u2066' and <= '\u2069') ? ' ' : letter));
}

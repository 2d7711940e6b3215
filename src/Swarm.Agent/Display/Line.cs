namespace Swarm.Agent.Display;

/// <summary>One line of output.</summary>
internal readonly record struct Line(string Text, Tone Tone = Tone.Plain)
{
    public static Line Blank => new("");

    /// <summary>Prose as lines; see <see cref="PlainText.Wrap"/>.</summary>
    public static IEnumerable<Line> Wrap(string text, int width, string prefix = "", Tone tone = Tone.Plain) =>
        PlainText.Wrap(text, width, prefix).Select(line => new Line(line, tone));
}

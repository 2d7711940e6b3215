namespace Swarm.Agent.Display;

/// <summary>One line of output.</summary>
internal readonly record struct Line(string Text, Tone Tone = Tone.Plain)
{
    public static Line Blank => new("");
}

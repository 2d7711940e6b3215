namespace Swarm.Agent.Display;

/// <summary>How a line is coloured, where colour is on. The words must say the same without it.</summary>
internal enum Tone
{
    Plain,
    Heading,
    Faint,
    Good,
    Warning,
    Bad,
}

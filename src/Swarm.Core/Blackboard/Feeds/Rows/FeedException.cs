namespace Swarm;

/// <summary>
/// A feed's file cannot be read, or it has run out of rows. The message names the file and, where there is one, the line.
/// </summary>
public sealed class FeedException : Exception
{
    internal FeedException(string path, string problem)
        : base($"The feed \"{path}\" {problem}")
    {
    }

    internal FeedException(string path, int line, string problem)
        : base($"The feed \"{path}\", line {line}: {problem}")
    {
    }

    /// <summary>Whether no later draw can succeed either. A leased row may come back.</summary>
    internal bool IsFinal { get; init; } = true;
}

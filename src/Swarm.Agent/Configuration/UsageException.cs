namespace Swarm.Agent.Configuration;

/// <summary>Bad flags, configuration or data. The command line prints each problem and exits with <see cref="ExitCode"/>.</summary>
internal sealed class UsageException(params IReadOnlyList<string> problems) : Exception(string.Join('\n', problems))
{
    public const int ExitCode = 2;

    public IReadOnlyList<string> Problems { get; } = problems;
}

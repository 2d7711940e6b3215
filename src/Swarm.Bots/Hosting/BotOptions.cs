namespace Swarm;

/// <summary>Settings that all bots of a service provider share.</summary>
public sealed class BotOptions
{
    /// <summary>How long a wait for a push or for state lasts when it names no timeout of its own. The default is 10 seconds.</summary>
    public TimeSpan WaitTimeout { get; set; } = TimeSpan.FromSeconds(10);
}

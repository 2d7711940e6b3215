namespace Swarm;

/// <summary>Settings that all bots of a service provider share.</summary>
public sealed class BotOptions
{
    /// <summary>How long a wait for a push or for state lasts when it names no timeout of its own. The default is 10 seconds.</summary>
    public TimeSpan WaitTimeout { get; set; } = TimeSpan.FromSeconds(10);

    /// <summary>
    /// Whether a module method throws if it resumed off its scheduler. That costs a few allocations a call, so it is off by default,
    /// and on in NUnit tests and scripts.
    /// </summary>
    public bool Strict { get; set; }
}

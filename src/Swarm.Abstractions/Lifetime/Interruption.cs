namespace Swarm.Abstractions;

/// <summary>Why a bot's pending calls and waits must end now.</summary>
public enum Interruption
{
    /// <summary>The grace period is over. Pending calls time out. Connections and accepted streams stay, for <c>TearDown</c>.</summary>
    GraceOver,

    /// <summary>The iteration has failed for another cause. Pending calls are cut off; the rest stays.</summary>
    IterationFailed,

    /// <summary>The bot is being disposed. Pending calls are cut off, and streams end with no error.</summary>
    BotEnded,
}

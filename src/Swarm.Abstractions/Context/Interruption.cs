namespace Swarm.Abstractions;

/// <summary>Why a bot's pending calls and waits must end now.</summary>
internal enum Interruption
{
    /// <summary>
    /// The grace period is over. Pending calls end as <see cref="Outcome.Timeout"/>. Connections and accepted streams stay, for
    /// <c>TearDown</c>.
    /// </summary>
    GraceOver,

    /// <summary>The iteration has failed for another cause. Pending calls end as <see cref="Outcome.Cancelled"/>; the rest stays.</summary>
    IterationFailed,

    /// <summary>The bot is being disposed. Pending calls end as <see cref="Outcome.Cancelled"/>, and streams end with no error.</summary>
    BotEnded,
}

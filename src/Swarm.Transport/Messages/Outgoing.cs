using Swarm.Abstractions;

namespace Swarm.Transport.Messages;

/// <summary>What is to be reported of a message once it has left.</summary>
/// <param name="Row">What it is counted in.</param>
/// <param name="Start">The timestamp of its sending.</param>
/// <param name="Bytes">Its size.</param>
/// <param name="Exchange">Who waits for it, and reports it. Null for an ordinary send.</param>
internal readonly record struct Outgoing(Operation Row, long Start, int Bytes, Exchange? Exchange)
{
    /// <summary>What the bot's faults have added, in timestamp units.</summary>
    public long Injected { get; init; }

    public bool IsReported { get; init; }
}

namespace Swarm.Abstractions;

/// <summary>What must pass through Swarm for a network fault to act on it.</summary>
[Flags]
internal enum FaultNeed : byte
{
    None = 0,

    /// <summary>Calls and pushes are enough for latency, jitter, a black hole, holds and delays.</summary>
    Messages = 1,

    /// <summary>A drop, a bandwidth and a slow reader need the bot's sockets.</summary>
    Sockets = 2,

    /// <summary>Loss, duplicates and reordering need UDP.</summary>
    Datagrams = 4,
}

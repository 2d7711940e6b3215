namespace Swarm.Abstractions;

/// <summary>
/// Which faults a message meets. A library's request may pass through Swarm twice, as a call and as bytes, and meets each fault once.
/// </summary>
/// <param name="Legs">How many halves of a round trip it pays latency and jitter for. With none, it takes no bandwidth either.</param>
/// <param name="IsSingledOut">Whether holds and the delays of single messages can strike it.</param>
internal readonly record struct Exposure(int Legs, bool IsSingledOut)
{
    public static Exposure Full => new(1, true);
}

namespace Swarm.Abstractions;

/// <summary>
/// A <see cref="Random"/> on SplitMix64. Its sequence is Swarm's own, so a stored seed means the same on every runtime, and it
/// can be seeded anew for each iteration.
/// </summary>
internal sealed class SeededRandom(ulong seed) : Random
{
    private const ulong Increment = 0x9E3779B97F4A7C15;

    private ulong _state = seed;

    /// <summary>A seed that follows from another seed and a number, and from nothing else.</summary>
    public static ulong Derive(ulong seed, long number) => Scramble(Scramble(seed + Increment) + (ulong)number);

    /// <summary>A seed that follows from another seed and a name.</summary>
    public static ulong Derive(ulong seed, string name) => name.Aggregate(seed, static (sum, letter) => Derive(sum, letter));

    public void Reseed(ulong seed) => _state = seed;

    public override int Next() => Next(int.MaxValue);

    public override int Next(int maxValue) => (int)NextInt64(0, maxValue);

    public override int Next(int minValue, int maxValue) => (int)NextInt64(minValue, maxValue);

    public override long NextInt64() => NextInt64(long.MaxValue);

    public override long NextInt64(long maxValue) => NextInt64(0, maxValue);

    public override long NextInt64(long minValue, long maxValue)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(minValue, maxValue);
        return minValue + (long)Math.BigMul(NextBits(), (ulong)(maxValue - minValue), out _);
    }

    public override double NextDouble() => Sample();

    public override float NextSingle() => (NextBits() >> 40) * (1f / (1 << 24));

    public override void NextBytes(byte[] buffer) => NextBytes(buffer.AsSpan());

    public override void NextBytes(Span<byte> buffer)
    {
        foreach (ref var value in buffer)
        {
            value = (byte)NextBits();
        }
    }

    protected override double Sample() => (NextBits() >> 11) * (1.0 / (1UL << 53));

    private static ulong Scramble(ulong value)
    {
        value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
        value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
        return value ^ (value >> 31);
    }

    // Interlocked, since branches of a scenario in the read/write layout draw at the same time.
    private ulong NextBits() => Scramble(Interlocked.Add(ref _state, Increment));
}

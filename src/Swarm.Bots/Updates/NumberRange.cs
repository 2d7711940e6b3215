namespace Swarm.Bots.Updates;

/// <summary>Numbers of so many bits, which wrap around.</summary>
internal readonly struct NumberRange(int bits)
{
    private readonly int _unusedBits = Math.Max(0, 64 - bits);

    /// <summary>How many numbers there are.</summary>
    public double Size => Math.ScaleB(1, 64 - _unusedBits);

    /// <summary>How far <paramref name="number"/> is ahead of <paramref name="other"/>, the shorter way round.</summary>
    public long Distance(long number, long other) => (number - other) << _unusedBits >> _unusedBits;
}

using System.Collections;

namespace Swarm.Core.Exploring;

/// <summary>Whole numbers that are drawn from without being listed.</summary>
internal sealed class NumberRange(int lowest, int highest) : IEnumerable<int>
{
    public long Lowest => lowest;

    public long Count => (long)highest - lowest + 1;

    /// <summary>A number's rank. Mistakes gather at the edges, so half of the draws go there.</summary>
    public long Draw(Random random)
    {
        ReadOnlySpan<long> edges = [0, 0, 1, Count - 2, Count - 1, Count - 1, -Lowest];
        return random.Next(2) == 0 ? Math.Clamp(edges[random.Next(edges.Length)], 0, Count - 1) : random.NextInt64(Count);
    }

    public IEnumerator<int> GetEnumerator()
    {
        for (long number = lowest; number <= highest; number++)
        {
            yield return (int)number;
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

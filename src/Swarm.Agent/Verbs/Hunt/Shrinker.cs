namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Makes a failing case smaller, by leaving out ever shorter stretches of it.</summary>
internal static class Shrinker
{
    /// <summary>A part of <paramref name="items"/> that still fails, and from which no single item can be left out.</summary>
    public static IReadOnlyList<T> Shrink<T>(IReadOnlyList<T> items, Func<IReadOnlyList<T>, bool> stillFails)
    {
        for (var length = items.Count; length > 0 && items.Count > 0;)
        {
            var before = items.Count;
            for (var start = 0; start < items.Count;)
            {
                List<T> rest = [.. items.Take(start), .. items.Skip(start + length)];
                (items, start) = stillFails(rest) ? (rest, start) : (items, start + length);
            }

            // Leaving one item out can make an earlier one needless, so single items are tried until nothing changes.
            length = length > 1 ? (length + 1) / 2 : items.Count < before ? 1 : 0;
        }

        return items;
    }
}

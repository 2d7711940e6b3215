namespace Swarm.Results;

/// <summary>Finds what a mistyped name most likely meant.</summary>
internal static class NearestName
{
    /// <summary>The candidate that is the fewest edits away, preferring one that contains the name; null if there are none.</summary>
    public static string? Find(string name, IEnumerable<string> candidates) => candidates.MinBy(candidate =>
        (name.Length < 3 || !candidate.Contains(name, StringComparison.OrdinalIgnoreCase), Distance(name, candidate)));

    private static int Distance(string from, string to)
    {
        var row = Enumerable.Range(0, to.Length + 1).ToArray();
        foreach (var letter in from)
        {
            var diagonal = row[0]++;
            for (var i = 1; i <= to.Length; i++)
            {
                var replace = diagonal + (char.ToUpperInvariant(letter) == char.ToUpperInvariant(to[i - 1]) ? 0 : 1);
                diagonal = row[i];
                row[i] = Math.Min(replace, Math.Min(row[i], row[i - 1]) + 1);
            }
        }

        return row[^1];
    }
}

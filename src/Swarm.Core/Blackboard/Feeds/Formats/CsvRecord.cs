using System.Text;

namespace Swarm.Core.Blackboard;

/// <summary>
/// Splits one record into its values as a spreadsheet does: a quote is special only at the start of a value. Readers that take every
/// quote as special, such as Sep, join the rows between <c>5" screen</c> and the next quote into one.
/// </summary>
internal static class CsvRecord
{
    /// <param name="line">The record's first line.</param>
    /// <param name="separator">What stands between values.</param>
    /// <param name="more">Where a quoted value goes on, or null if it may not.</param>
    /// <param name="values">Filled with the values, without the spaces around them, and without empty ones at the end.</param>
    /// <returns>False if a quote is not closed.</returns>
    public static bool TrySplit(string line, char separator, FeedLines? more, List<string> values)
    {
        values.Clear();
        for (var rest = line.AsSpan(); ; rest = rest[1..])
        {
            var firstLine = more?.Number;
            string? quoted = null;
            if (UpTo(separator, rest).TrimStart() is ['"', ..])
            {
                rest = rest.TrimStart()[1..];
                if ((quoted = ReadQuoted(ref rest, more)) is null)
                {
                    return false;
                }
            }

            var bare = UpTo(separator, rest);
            if (more?.Number != firstLine && !bare.IsWhiteSpace())
            {
                // What closed it is the opening quote of a later row.
                return false;
            }

            values.Add(quoted is null ? bare.Trim().ToString() : string.Concat(quoted, bare.TrimEnd()));
            rest = rest[bare.Length..];
            if (rest.IsEmpty)
            {
                break;
            }
        }

        while (values is [.., ""])
        {
            values.RemoveAt(values.Count - 1);
        }

        return true;
    }

    private static ReadOnlySpan<char> UpTo(char separator, ReadOnlySpan<char> text) =>
        text.IndexOf(separator) is >= 0 and var end ? text[..end] : text;

    private static string? ReadQuoted(ref ReadOnlySpan<char> rest, FeedLines? more)
    {
        var value = new StringBuilder();
        while (true)
        {
            var text = UpTo('"', rest);
            value.Append(text);
            switch (rest[text.Length..])
            {
                case ['"', '"', .. var after]:
                    value.Append('"');
                    rest = after;
                    break;
                case ['"', .. var after]:
                    rest = after;
                    return value.ToString();
                case [] when more?.Next() is { } next:
                    value.Append('\n');
                    rest = next;
                    break;
                default:
                    return null;
            }
        }
    }
}

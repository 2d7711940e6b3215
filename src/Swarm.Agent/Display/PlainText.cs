using System.Globalization;
using System.Text;
using Spectre.Console;

namespace Swarm.Agent.Display;

/// <summary>Makes text from servers and scenarios safe to print, and fits it to a width.</summary>
internal static class PlainText
{
    /// <summary>Spells out what a terminal would obey: control characters, line breaks and changes of writing direction.</summary>
    public static string Escape(string text)
    {
        if (!text.Any(IsUnsafe))
        {
            return text;
        }

        var safe = new StringBuilder();
        foreach (var letter in text)
        {
            _ = !IsUnsafe(letter) ? safe.Append(letter)
                : letter == '\t' ? safe.Append("    ")
                : letter == '\n' ? safe.Append("\\n")
                : safe.Append(CultureInfo.InvariantCulture, $"\\u{(int)letter:x4}");
        }

        return safe.ToString();
    }

    /// <summary>How many columns the text takes.</summary>
    public static int Width(string text) => Ascii.IsValid(text) ? text.Length : text.GetCellWidth();

    public static string[] Lines(string text) => text.Replace("\r\n", "\n", StringComparison.Ordinal).Split('\n');

    /// <summary>Breaks escaped lines at spaces. A word that is too long, such as a path, stays whole so that it can be copied.</summary>
    /// <param name="text">Its own line breaks and indentation are kept.</param>
    /// <param name="width">Columns, the prefix included.</param>
    /// <param name="prefix">Goes before the first line; as many spaces go before the others.</param>
    public static IEnumerable<string> Wrap(string text, int width, string prefix = "")
    {
        var indent = new string(' ', prefix.Length);
        foreach (var paragraph in Lines(text))
        {
            var line = new StringBuilder(prefix);
            var used = prefix.Length;
            var isFirst = true;
            foreach (var word in Escape(paragraph).Split(' '))
            {
                if (!isFirst && used > indent.Length && used + 1 + Width(word) > width)
                {
                    yield return line.ToString().TrimEnd();
                    line.Clear().Append(indent);
                    (used, isFirst) = (indent.Length, true);
                }

                line.Append(isFirst ? "" : " ").Append(word);
                used += Width(word) + (isFirst ? 0 : 1);
                isFirst = false;
            }

            yield return line.ToString().TrimEnd();
            prefix = indent;
        }
    }

    private static bool IsUnsafe(char letter) =>
        char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202e') or (>= '\u2066' and <= '\u2069');
}

using System.Globalization;
using System.Text;

namespace Swarm.Results;

/// <summary>Names and messages in a result come from servers and scenarios. This makes them safe to print.</summary>
public static class SafeText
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

    /// <summary>The lines of a message, to be escaped one by one.</summary>
    public static string[] Lines(string text) => text.Replace("\r\n", "\n", StringComparison.Ordinal).Split('\n');

    private static bool IsUnsafe(char letter) =>
        char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202e') or (>= '\u2066' and <= '\u2069');
}

using System.Text;
using Spectre.Console;
using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Fits text from servers and scenarios to a width.</summary>
internal static class PlainText
{
    /// <summary>How many columns the text takes.</summary>
    public static int Width(string text) => Ascii.IsValid(text) ? text.Length : text.GetCellWidth();

    /// <summary>Breaks escaped lines at spaces. A word that is too long, such as a path, stays whole so that it can be copied.</summary>
    /// <param name="text">Its own line breaks and indentation are kept.</param>
    /// <param name="width">Columns, the prefix included.</param>
    /// <param name="prefix">Goes before the first line; as many spaces go before the others.</param>
    public static IEnumerable<string> Wrap(string text, int width, string prefix = "")
    {
        var indent = new string(' ', prefix.Length);
        foreach (var paragraph in SafeText.Lines(text))
        {
            var line = new StringBuilder(prefix);
            var used = prefix.Length;
            var isFirst = true;
            foreach (var word in SafeText.Escape(paragraph).Split(' '))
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
}

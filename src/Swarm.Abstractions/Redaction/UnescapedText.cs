using System.Net;
using System.Text;
using System.Text.RegularExpressions;

namespace Swarm.Abstractions;

/// <summary>Text with layers of URL, JSON or HTML escaping taken off, which knows where each character stood in the original.</summary>
internal sealed partial class UnescapedText(string text, int[]? origins = null)
{
    public string Text => text;

    public Range InOriginal(Range range) => OriginOf(range.Start.Value)..OriginOf(range.End.Value);

    /// <summary>The text with one more layer taken off, or null if it has none.</summary>
    public UnescapedText? Unescape()
    {
        if (!Escape().IsMatch(text))
        {
            return null;
        }

        var (plain, places, at) = (new StringBuilder(text.Length), new List<int>(text.Length + 1), 0);
        foreach (var match in Escape().EnumerateMatches(text))
        {
            CopyUntil(match.Index);
            var letters = Decode(text.Substring(match.Index, match.Length));
            plain.Append(letters);
            places.AddRange(Enumerable.Repeat(OriginOf(at), letters.Length));
            at += match.Length;
        }

        CopyUntil(text.Length);
        return plain.Length == text.Length ? null : new UnescapedText(plain.ToString(), [.. places, OriginOf(text.Length)]);

        void CopyUntil(int end)
        {
            for (; at < end; at++)
            {
                plain.Append(text[at]);
                places.Add(OriginOf(at));
            }
        }
    }

    private static string Decode(string escape) => escape[0] switch
    {
        '%' => Uri.UnescapeDataString(escape),
        '&' => WebUtility.HtmlDecode(escape),
        _ => Regex.Unescape(escape),
    };

    // One character: as the bytes of UTF-8 in a URL, as in JSON, or as in HTML.
    [GeneratedRegex(@"%[0-9a-fA-F]{2}(?:%[89abAB][0-9a-fA-F]){0,3}|\\u[0-9a-fA-F]{4}|\\[""'\\/nrt]|&#?\w{2,7};")]
    private static partial Regex Escape();

    private int OriginOf(int index) => origins?[index] ?? index;
}

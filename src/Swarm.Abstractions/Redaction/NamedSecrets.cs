using System.Buffers;
using System.Text.RegularExpressions;

namespace Swarm.Abstractions;

/// <summary>
/// Finds the values of secret names in JSON, forms, URLs, headers, XML and prose. It parses no whole document, since the text may be cut
/// short or wrapped, as in <c>42["login",{"password":"x"}]</c>.
/// </summary>
internal static partial class NamedSecrets
{
    private static readonly SearchValues<char> ParameterEnds = SearchValues.Create(" \t\r\n&\"<\\");
    private static readonly SearchValues<char> WordEnds = SearchValues.Create(" \t\r\n&\"'<\\,;)]}");
    private static readonly SearchValues<string> SelfEvidentParts =
        SearchValues.Create(["Bearer ", "Basic ", "://", "eyJ"], StringComparison.Ordinal);

    public static void Find(string text, List<Range> found)
    {
        for (var at = 0; text.AsSpan(at).IndexOfAny(':', '=', '>') is >= 0 and var next; at++)
        {
            at += next;
            if (ValueAfter(text, at) is { } value && text.AsSpan(value) is not ("" or SecretText.Mask))
            {
                found.Add(value);
            }
        }

        // The pattern looks behind every letter, and a failing run hides the secrets of thousands of stack traces.
        foreach (var match in SelfEvident().EnumerateMatches(text.ContainsAny(SelfEvidentParts) ? text : ""))
        {
            found.Add(match.Index..(match.Index + match.Length));
        }
    }

    private static Range? ValueAfter(string text, int separator)
    {
        var before = text.AsSpan(0, separator).TrimEnd(' ');
        var isQuoted = before is [.., '"' or '\''];
        before = isQuoted ? before[..^1] : before;
        var nameStart = before.Length;
        while (nameStart > Math.Max(0, before.Length - SecretNames.LongestName) && IsInName(text[nameStart - 1], isQuoted))
        {
            nameStart--;
        }

        var name = before[nameStart..];
        name = name.Contains('%') ? Uri.UnescapeDataString(name) : name;
        var lead = nameStart > 0 ? text[nameStart - 1] : ' ';
        var isParameter = text[separator] == '=' && lead is '?' or '&';
        if (!SecretNames.IsSecret(name) && !(isParameter && name is "key" or "session"))
        {
            return null;
        }

        if (text[separator] == '>')
        {
            return lead == '<' && text.IndexOf('<', separator) is > 0 and var close && text.AsSpan(close).StartsWith("</")
                ? (separator + 1)..close
                : null;
        }

        var isTight = text[separator] == '=' && before.Length == separator;
        var start = isTight ? separator + 1 : text.Length - text.AsSpan(separator + 1).TrimStart(' ').Length;
        var rest = text.AsSpan(start);
        return rest switch
        {
            // C# from a wait's condition: "token => ..." and "push.Token == ...".
            [] or ['>' or '=', ..] => null,
            ['"' or '\'', ..] => (start + 1)..EndOfString(text, start),
            ['{' or '[', ..] when isQuoted => start..EndOfBrackets(text, start),
            _ when isQuoted => Until(text, start, WordEnds) is var literal && !IsHarmlessLiteral(name, text[literal]) ? literal : null,
            _ when isTight => Until(text, start, ParameterEnds),

            // "POST /token: 401" names a call.
            _ => lead == '/' ? null : InProse(text, start, name),
        };
    }

    private static Range? InProse(string text, int start, ReadOnlySpan<char> name)
    {
        if (name.EndsWith("cookie", StringComparison.OrdinalIgnoreCase) && CookieList().Match(text, start) is { Success: true } cookies)
        {
            return start..(start + cookies.Length);
        }

        // In "invalid token: expired" a plain word follows, which is the reason and no token.
        var word = Until(text, start, WordEnds);
        var value = text.AsSpan(word).TrimEnd(".:");
        return value.Length < SecretText.ShortestWord || PlainWord().IsMatch(value) || IsHarmlessLiteral(name, value)
            ? null
            : start..(start + value.Length);
    }

    private static bool IsHarmlessLiteral(ReadOnlySpan<char> name, ReadOnlySpan<char> value) =>
        value is "true" or "false" or "null" || SecretNames.IsAmount(name);

    private static bool IsInName(char letter, bool isQuoted) =>
        char.IsLetterOrDigit(letter) || letter is '_' or '-' or '[' or ']' or '%' || (isQuoted && letter is '.' or ' ');

    private static Range Until(string text, int start, SearchValues<char> ends) =>
        start..(text.AsSpan(start).IndexOfAny(ends) is >= 0 and var length ? start + length : text.Length);

    private static int EndOfString(string text, int opening)
    {
        var at = opening + 1;
        while (at < text.Length && text[at] != text[opening])
        {
            at += text[at] == '\\' ? 2 : 1;
        }

        return Math.Min(at, text.Length);
    }

    private static int EndOfBrackets(string text, int at)
    {
        var depth = 0;
        do
        {
            depth += text[at] switch { '{' or '[' => 1, '}' or ']' => -1, _ => 0 };
            at = (text[at] == '"' ? EndOfString(text, at) : at) + 1;
        }
        while (depth > 0 && at < text.Length);
        return Math.Min(at, text.Length);
    }

    // What follows an HTTP authentication scheme, the password in a URL, and a JSON Web Token.
    [GeneratedRegex(
        @"(?<=\b(?:Bearer|Basic) )(?![A-Za-z][a-z]{0,19}\.?(?![\w.~+/=-]))[\w.~+/-]{6,}=*"
        + @"|(?<=://[^\s/:@""]{0,80}:)[^\s/@""]{1,200}(?=@)|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?")]
    private static partial Regex SelfEvident();

    [GeneratedRegex(@"\G[\w.-]+=[^\s;""]*(?:; ?[\w.-]+=[^\s;""]*)*")]
    private static partial Regex CookieList();

    [GeneratedRegex(@"^[\p{L}_-]{1,24}$")]
    private static partial Regex PlainWord();
}

using System.Buffers;
using System.Buffers.Text;
using System.Text;
using System.Text.RegularExpressions;
using System.Text.Unicode;

namespace Swarm.Abstractions;

/// <summary>Adds the places of secrets in <paramref name="text"/> to <paramref name="found"/>.</summary>
internal delegate void SecretFinder(string text, List<Range> found);

/// <summary>Masks what a <see cref="SecretFinder"/> finds, in the text itself and under its escapes, Base64 and hex.</summary>
internal static partial class SecretText
{
    public const string Mask = "***";

    private static readonly SearchValues<char> ClauseEnds = SearchValues.Create(".,;&}(\n*");

    /// <summary>No key is shorter, and hiding every "1" or "eu" would garble messages.</summary>
    public const int ShortestGuess = 6;

    /// <summary>The length of a PIN. Anything shorter is too common to be taken for a secret by its value alone.</summary>
    public const int ShortestWord = 4;

    private const int MaxLayers = 4;

    public static string Hide(string text, SecretFinder find)
    {
        var found = Locate(text, find, MaxLayers);
        if (found.Count == 0)
        {
            return text;
        }

        var (shown, at) = (new StringBuilder(text.Length), 0);
        foreach (var range in found.OrderBy(static range => range.Start.Value))
        {
            if (range.Start.Value >= at)
            {
                // A JSON object or array gives way to a string, so that what holds it stays JSON.
                var isJson = text.AsSpan(0, range.Start.Value).EndsWith("\":");
                shown.Append(text.AsSpan(at..range.Start)).Append(isJson ? $"\"{Mask}\"" : Mask);
            }

            at = Math.Max(at, range.End.Value);
        }

        return shown.Append(text.AsSpan(at)).ToString();
    }

    /// <summary>The values of the secret names in the text, both as they stand and unescaped.</summary>
    public static IEnumerable<string> NamedValuesIn(string text)
    {
        List<(Range Place, string Value)> values = [];
        foreach (var layer in LayersOf(text))
        {
            List<Range> found = [];
            NamedSecrets.Find(layer.Text, found);
            values.AddRange(found.Select(range => (layer.InOriginal(range), layer.Text[range])));
        }

        // In the wrong layer a value seems to end early, at an escape or at the character that it stands for.
        return values.GroupBy(static value => value.Place.Start.Value)
            .SelectMany(static readings => LayersOf(readings.MaxBy(static value => value.Place.End.Value).Value))
            .Select(static layer => layer.Text);
    }

    /// <summary>Finds the secret, and also its beginning where the rest has been cut off with an ellipsis.</summary>
    public static void FindValue(string text, string secret, List<Range> found)
    {
        var start = secret.AsSpan(0, Math.Min(secret.Length, ShortestGuess));
        for (var at = 0; text.AsSpan(at).IndexOf(start) is >= 0 and var next; at++)
        {
            at += next;
            var end = at + text.AsSpan(at).CommonPrefixLength(secret);
            if (end - at == secret.Length || text.AsSpan(end) is ['…', ..] or ['.', '.', '.', ..])
            {
                found.Add(at..end);
            }
        }
    }

    /// <summary>Whether the range is neither part of a longer word nor of a number such as 1234.5.</summary>
    public static bool IsWholeWord(string text, int start, int end) =>
        !(start > 0 && char.IsLetterOrDigit(text[start - 1])) && !(end < text.Length && char.IsLetterOrDigit(text[end]))
        && text.AsSpan(0, start) is not [.., >= '0' and <= '9', '.'] && text.AsSpan(end) is not ['.', >= '0' and <= '9', ..];

    /// <summary>Whether a secret's name stands shortly before this place in the same clause, as in "the PIN is not 12".</summary>
    public static bool FollowsSecretName(string text, int start)
    {
        var clause = text.AsSpan(Math.Max(0, start - 32)..start);
        clause = clause[(clause.LastIndexOfAny(ClauseEnds) + 1)..];
        foreach (var word in clause.SplitAny(" :=\"'"))
        {
            if (!clause[word].Contains('/') && SecretNames.IsSecret(clause[word]))
            {
                return true;
            }
        }

        return false;
    }

    private static List<Range> Locate(string text, SecretFinder find, int depth)
    {
        List<Range> all = [];
        foreach (var layer in LayersOf(text))
        {
            List<Range> found = [];
            find(layer.Text, found);
            foreach (var run in EncodedRun().EnumerateMatches(depth > 0 ? layer.Text : ""))
            {
                if (Decode(layer.Text.AsSpan(run.Index, run.Length)) is { } inner && Locate(inner, find, depth - 1).Count > 0)
                {
                    found.Add(run.Index..(run.Index + run.Length));
                }
            }

            all.AddRange(found.Select(layer.InOriginal));
        }

        return all;
    }

    private static IEnumerable<UnescapedText> LayersOf(string text)
    {
        var layer = new UnescapedText(text);
        for (var depth = 0; layer is not null && depth <= MaxLayers; depth++, layer = layer.Unescape())
        {
            yield return layer;
        }
    }

    private static string? Decode(ReadOnlySpan<char> run)
    {
        var bytes = new byte[run.Length];
        if (Convert.FromHexString(run, bytes, out _, out var length) != OperationStatus.Done)
        {
            // A run that was cut short ends in a part of a group of four.
            var letters = run.TrimEnd('=').ToString().Replace('+', '-').Replace('/', '_');
            Base64Url.DecodeFromChars(letters, bytes, out _, out length);
        }

        // Any long word decodes to something. Bytes that are no text are searched only where there are enough to hold a message.
        return length >= 16 || Utf8.IsValid(bytes.AsSpan(0, length)) ? Encoding.UTF8.GetString(bytes, 0, length) : null;
    }

    [GeneratedRegex("[A-Za-z0-9+/_-]{6,}={0,2}")]
    private static partial Regex EncodedRun();
}

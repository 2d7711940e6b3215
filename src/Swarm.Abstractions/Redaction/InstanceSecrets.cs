using System.Buffers;
using System.Text.RegularExpressions;

namespace Swarm.Abstractions;

/// <summary>Learns the secrets of one instance or script, and hides them in its failures. Thread-safe.</summary>
/// <param name="shared">Remembers them for the whole process.</param>
internal sealed partial class InstanceSecrets(LearnedSecrets shared)
{
    private const int MaxWords = 32;
    private const int MaxValues = 8;
    private const int LongestWord = 11;

    // What stands between a name and its value, or may be the escape of that.
    private const string Separators = ":=>%";

    // The latest are also kept as text: a fingerprint cannot find a secret that was cut short, nor say whose PIN a number is.
    private string[] _words = [];
    private string[] _values = [];
    private string[] _tokens = [];

    /// <summary>Text without one of these has nothing for <see cref="AddFrom"/>, and need not be decoded.</summary>
    public static SearchValues<byte> SeparatorBytes { get; } = SearchValues.Create([.. Separators.Select(letter => (byte)letter)]);

    public static void FindWord(string text, string word, List<Range> found)
    {
        for (var at = 0; (at = text.IndexOf(word, at, StringComparison.Ordinal)) >= 0; at++)
        {
            if (SecretText.IsWholeWord(text, at, at + word.Length)
                && (word.Length >= SecretText.ShortestWord || SecretText.FollowsSecretName(text, at)))
            {
                found.Add(at..(at + word.Length));
            }
        }
    }

    public void AddToken(string token)
    {
        if (token.Length < SecretText.ShortestGuess)
        {
            Add(token);
        }
        else
        {
            Keep(ref _tokens, MaxValues, token, SecretKind.Token);
        }
    }

    /// <summary>Learns a value that had a secret name.</summary>
    public void Add(string value)
    {
        if (string.IsNullOrWhiteSpace(value) || value == SecretText.Mask || _values.Contains(value) || _tokens.Contains(value))
        {
            return;
        }

        if (IsWord(value))
        {
            Keep(ref _words, MaxWords, value, SecretKind.Word);
            return;
        }

        foreach (var part in Part().EnumerateMatches(value))
        {
            AddIfDistinctive(value.Substring(part.Index, part.Length));
        }

        AddIfDistinctive(value);
    }

    /// <summary>Learns one of several values under a secret name, where a short word is more likely a label than the secret.</summary>
    public void AddIfDistinctive(string value)
    {
        if (!IsWord(value))
        {
            Keep(ref _values, MaxValues, value, SecretKind.Distinctive);
        }
    }

    /// <summary>Learns the values of the secret names in any text.</summary>
    public void AddFrom(ReadOnlySpan<char> text)
    {
        if (text.ContainsAny(Separators) && SecretNames.MayOccurIn(text))
        {
            foreach (var value in SecretText.NamedValuesIn(text.ToString()))
            {
                Add(value);
            }
        }
    }

    /// <summary>Hides every secret, by name and by value.</summary>
    public string Hide(string text)
    {
        AddFrom(text);
        return SecretText.Hide(text, (layer, found) =>
        {
            shared.Find(layer, found);
            Array.ForEach([.. _tokens, .. _values], value => SecretText.FindValue(layer, value, found));
            Array.ForEach(_words, word => FindWord(layer, word, found));
        });
    }

    /// <summary>Hides only tokens in what a server said, since the scenario reads the result and may assert on the rest.</summary>
    public string HideTokens(string text)
    {
        foreach (var word in _words)
        {
            if (text.Contains(word, StringComparison.Ordinal))
            {
                shared.AddRepeated(word);
            }
        }

        return _tokens.Length == 0 ? text : SecretText.Hide(text, (layer, found) =>
        {
            shared.FindValues(layer, SecretKind.Token, found);
            Array.ForEach(_tokens, token => SecretText.FindValue(layer, token, found));
        });
    }

    private static bool IsWord(string value) =>
        value.Length < SecretText.ShortestGuess || (value.Length <= LongestWord && LettersOrDigits().IsMatch(value));

    [GeneratedRegex(@"^(?:\p{L}+|\d+)$")]
    private static partial Regex LettersOrDigits();

    // A server may repeat only the token of "Bearer TOKEN", one cookie's value, or one string of a JSON object or array.
    [GeneratedRegex(
        @"(?<=^[A-Za-z]+ )\S+$|(?<=(?:^|; )(?!(?i:domain|path|expires)=)[\w.-]{1,80}=)[^;=][^;]*"
        + @"|(?<=[:\[,] ?"")[^""]+(?=""[,\]}])")]
    private static partial Regex Part();

    private void Keep(ref string[] latest, int max, string value, SecretKind kind)
    {
        string[] before;
        do
        {
            before = latest;
            if (before.Contains(value))
            {
                return;
            }
        }
        while (Interlocked.CompareExchange(ref latest, [value, .. before.AsSpan(0, Math.Min(before.Length, max - 1))], before) != before);

        if (value.Length >= SecretText.ShortestWord)
        {
            shared.Add(value, kind);
        }
    }
}

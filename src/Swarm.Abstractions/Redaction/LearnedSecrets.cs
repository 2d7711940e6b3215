namespace Swarm.Abstractions;

/// <summary>
/// The secrets that all bots of a process have sent and received. It keeps fingerprints, so a long token takes no more room than a
/// PIN, and a search takes no longer for a million secrets than for a few thousand. Thread-safe.
/// </summary>
/// <param name="capacity">At least so many of the latest secrets are known, and at most twice as many.</param>
internal sealed class LearnedSecrets(int capacity = 500_000)
{
    // A fingerprint is made of so many of a secret's first characters, which lets one bit stand for each length.
    private const int LongestPrint = 64;
    private const int Buckets = 4096;
    private const int MaxRepeated = 64;

    private readonly Lock _gate = new();
    private Dictionary<ulong, (int Length, SecretKind Kind)> _newer = [];
    private Dictionary<ulong, (int Length, SecretKind Kind)> _older = [];

    // For each hash of four first characters, the lengths that are worth looking up. It spares most places of a text any look-up.
    private ulong[]? _lengths;
    private string[] _repeated = [];

    /// <param name="value">At least <see cref="SecretText.ShortestWord"/> characters.</param>
    /// <param name="kind">How freely it may be hidden.</param>
    public void Add(string value, SecretKind kind)
    {
        var printed = value.AsSpan(0, Math.Min(value.Length, LongestPrint));
        var print = Extend(0, printed);
        lock (_gate)
        {
            if (_newer.Count == capacity)
            {
                (_older, _newer) = (_newer, []);
            }

            _newer[print] = _newer.TryGetValue(print, out var known)
                ? (Math.Min(known.Length, value.Length), known.Kind > kind ? known.Kind : kind)
                : (value.Length, kind);
            (_lengths ??= new ulong[Buckets])[Extend(0, printed[..SecretText.ShortestWord]) % Buckets] |= 1UL << (printed.Length - 1);
        }
    }

    /// <summary>Notes a <see cref="SecretKind.Word"/> that a server has just repeated, and that a log may soon quote.</summary>
    public void AddRepeated(string word)
    {
        lock (_gate)
        {
            _repeated = _repeated.Contains(word) ? _repeated : [word, .. _repeated.Take(MaxRepeated - 1)];
        }
    }

    /// <summary>Finds secrets by name and by value.</summary>
    public void Find(string text, List<Range> found)
    {
        NamedSecrets.Find(text, found);
        FindValues(text, SecretKind.Word, found);
        foreach (var word in _repeated)
        {
            InstanceSecrets.FindWord(text, word, found);
        }
    }

    /// <summary>Finds the secrets of this kind and of the kinds after it.</summary>
    public void FindValues(string text, SecretKind least, List<Range> found)
    {
        for (var start = 0; _lengths is { } table && start + SecretText.ShortestWord <= text.Length; start++)
        {
            var print = Extend(0, text.AsSpan(start, SecretText.ShortestWord));
            var end = start + SecretText.ShortestWord;
            for (var lengths = table[print % Buckets] >> (SecretText.ShortestWord - 1); lengths != 0; lengths >>= 1)
            {
                if ((lengths & 1) != 0 && TryGet(print, out var known) && known.Kind >= least
                    && (known.Kind != SecretKind.Word
                        || (SecretText.IsWholeWord(text, start, end) && SecretText.FollowsSecretName(text, start))))
                {
                    found.Add(start..(known.Length < LongestPrint ? end : EndOfLongSecret(text, end, start + known.Length)));
                }

                if (end == text.Length)
                {
                    break;
                }

                print = Extend(print, text.AsSpan(end++, 1));
            }
        }
    }

    // Long secrets that begin alike share a fingerprint, which has the length of the shortest. The text may also have been cut.
    private static int EndOfLongSecret(string text, int end, int leastEnd)
    {
        while (end < text.Length && text[end] != '…'
            && (end < leastEnd || char.IsAsciiLetterOrDigit(text[end]) || text[end] is '-' or '_'))
        {
            end++;
        }

        return end;
    }

    // A form writes a space as a plus sign, and a server may change the case of hex digits, so neither makes a difference.
    private static ulong Extend(ulong print, ReadOnlySpan<char> letters)
    {
        foreach (var letter in letters)
        {
            print = (print + (letter == '+' ? ' ' : char.IsAsciiLetterUpper(letter) ? letter | 0x20u : letter)) * 0x9E3779B97F4A7C15;
            print ^= print >> 29;
        }

        return print;
    }

    private bool TryGet(ulong print, out (int Length, SecretKind Kind) known)
    {
        lock (_gate)
        {
            return _newer.TryGetValue(print, out known) || _older.TryGetValue(print, out known);
        }
    }
}

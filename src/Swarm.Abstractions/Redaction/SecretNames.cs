using System.Buffers;

namespace Swarm.Abstractions;

/// <summary>Tells from the name of a field, header or parameter whether its value is a secret.</summary>
internal static class SecretNames
{
    public const int LongestName = 80;

    // These mean a secret wherever they stand in a name, however it is spaced or capitalized.
    private static readonly SearchValues<string> Stems = AnyOf(
        "token password passwd passphrase passcode secret credential authorization cookie jwt apikey accesskey privatekey sessionkey "
        + "authkey loginkey serverkey signingkey encryptionkey licensekey sessionid sessid authcode logincode exchangecode accesscode "
        + "verificationcode recoverycode backupcode securitycode smscode mfacode 2facode twofactorcode guardcode pincode pinnumber");

    // These are also parts of harmless words, such as "shipping" and "footprint".
    private static readonly HashSet<string> Words = Set("pwd pw psw otp totp pin psk sid xsts cvv bearer signature sig");

    // "battlePass" and "authRegion" are harmless.
    private static readonly HashSet<string> WholeNames = Set("pass userpass newpass oldpass auth mfa ticket ticketdata tickethex");

    // A ticket from one of these logs a player in. Other tickets are for matchmaking, raffles or support.
    private static readonly SearchValues<string> TicketIssuers = AnyOf(
        "auth session login signin access identity user platform app steam xbox xbl psn playstation epic eos nintendo switch oculus "
        + "meta gog galaxy apple gamecenter google playfab ubisoft uplay origin riot");

    // A name that ends or begins with one of these says something about a secret, and does not hold it.
    private static readonly HashSet<string> HarmlessEndings = Set(
        "ms millis milliseconds s sec secs seconds minutes hours days at in time date timestamp utc lifetime ttl timeout duration age "
        + "expiry expires expiration expired count length size limit left remaining attempts amount balance cost price type kind "
        + "format version policy required enabled valid status state error name endpoint scope scopes");

    private static readonly HashSet<string> HarmlessBeginnings = Set("is has needs requires num max min");
    private static readonly SearchValues<string> HarmlessTokens = AnyOf("cancellationtoken pagetoken continuationtoken tokeniz");

    // A part of every secret name, as it is spelled with or without separators.
    private static readonly SearchValues<string> Hints = AnyOf(
        "token pass pw psw psk secret credential auth cookie jwt key sess sid code ticket otp mfa xsts cvv bearer sig "
        + "pin\" pin' pin\\ pin= pin: pin> pin% pin_ pin- pin] pinn");

    /// <summary>A quick test that spares most text a closer look.</summary>
    public static bool MayOccurIn(ReadOnlySpan<char> text) => text.ContainsAny(Hints);

    public static bool IsSecret(ReadOnlySpan<char> name)
    {
        name = name[Math.Max(0, name.Length - LongestName)..];
        Span<char> joined = stackalloc char[name.Length];
        var (length, hasSecretWord, isFirst, endsHarmlessly) = (0, false, true, false);
        for (var rest = name; NextWord(ref rest) is { IsEmpty: false } word; isFirst = false)
        {
            if (isFirst && Has(HarmlessBeginnings, word))
            {
                return false;
            }

            hasSecretWord |= Has(Words, word);
            endsHarmlessly = Has(HarmlessEndings, word);
            word.CopyTo(joined[length..]);
            length += word.Length;
        }

        ReadOnlySpan<char> letters = joined[..length];
        return !endsHarmlessly && !letters.ContainsAny(HarmlessTokens)
            && (hasSecretWord || letters.ContainsAny(Stems) || Has(WholeNames, letters) || IsLoginTicket(letters));
    }

    /// <summary>Whether a number under this secret name is an amount, as in <c>"arenaTokens": 250</c>.</summary>
    public static bool IsAmount(ReadOnlySpan<char> name) => name.EndsWith("tokens", StringComparison.OrdinalIgnoreCase);

    private static bool IsLoginTicket(ReadOnlySpan<char> letters) =>
        letters.IndexOf("ticket", StringComparison.OrdinalIgnoreCase) is > 0 and var at && letters[..at].ContainsAny(TicketIssuers);

    // Words end at separators, between letters and digits, and at the capitals of "newPin" and "OTPValue".
    private static ReadOnlySpan<char> NextWord(ref ReadOnlySpan<char> rest)
    {
        while (!rest.IsEmpty && !char.IsLetterOrDigit(rest[0]))
        {
            rest = rest[1..];
        }

        var end = Math.Min(1, rest.Length);
        while (end < rest.Length && char.IsLetterOrDigit(rest[end]) && char.IsDigit(rest[end]) == char.IsDigit(rest[end - 1])
            && !(char.IsUpper(rest[end]) && (char.IsLower(rest[end - 1]) || (end + 1 < rest.Length && char.IsLower(rest[end + 1])))))
        {
            end++;
        }

        var word = rest[..end];
        rest = rest[end..];
        return word;
    }

    private static bool Has(HashSet<string> set, ReadOnlySpan<char> word) => set.GetAlternateLookup<ReadOnlySpan<char>>().Contains(word);

    private static HashSet<string> Set(string words) => new(words.Split(' '), StringComparer.OrdinalIgnoreCase);

    private static SearchValues<string> AnyOf(string words) => SearchValues.Create(words.Split(' '), StringComparison.OrdinalIgnoreCase);
}

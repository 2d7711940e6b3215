namespace Swarm.Abstractions;

/// <summary>Finds secrets in text, by value or by name.</summary>
public static class SecretText
{
    /// <summary>What stands in the place of a secret.</summary>
    public const string Mask = "***";

    /// <summary>No key is shorter, and hiding every "1" or "eu" would garble messages.</summary>
    public const int ShortestGuess = 6;

    private static readonly string[] SecretWords =
    [
        "token", "password", "passwd", "passphrase", "secret", "credential", "authorization", "cookie", "jwt", "apikey", "accesskey",
        "privatekey", "sessionkey", "sessionid", "sessionticket", "authticket", "authcode",
    ];

    /// <summary>Whether a field or option of this name is likely to hold a secret.</summary>
    public static bool IsSecretName(string name)
    {
        var letters = string.Concat(name.Where(char.IsLetter));
        return Array.Exists(SecretWords, word => letters.Contains(word, StringComparison.OrdinalIgnoreCase));
    }

    /// <summary>Masks the secret, and also its beginning where <see cref="BoundedText"/> has cut the rest off.</summary>
    public static string Hide(string text, string secret)
    {
        text = text.Replace(secret, Mask, StringComparison.Ordinal);
        for (var cut = text.LastIndexOf('…'); cut >= ShortestGuess; cut = text.AsSpan(0, cut).LastIndexOf('…'))
        {
            for (var length = Math.Min(cut, secret.Length); length >= ShortestGuess; length--)
            {
                if (text.AsSpan(0, cut).EndsWith(secret.AsSpan(0, length), StringComparison.Ordinal))
                {
                    text = string.Concat(text.AsSpan(0, cut - length), Mask, text.AsSpan(cut));
                    cut -= length;
                    break;
                }
            }
        }

        return text;
    }
}

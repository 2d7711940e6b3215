namespace Swarm.Abstractions;

/// <summary>How freely a secret's value may be hidden.</summary>
internal enum SecretKind : byte
{
    /// <summary>
    /// A short word or number, such as a PIN, which unrelated text may hold too. It is hidden only as a whole word: anywhere in its own
    /// instance's failures, and elsewhere after a secret's name.
    /// </summary>
    Word,

    /// <summary>Nothing else looks like it, so it is hidden wherever it stands.</summary>
    Distinctive,

    /// <summary>A bot's token, which is hidden even in the exceptions that the scenario gets.</summary>
    Token,
}

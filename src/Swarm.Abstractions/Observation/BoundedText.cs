namespace Swarm.Abstractions;

/// <summary>Bounds text that comes from a server or a scenario.</summary>
public static class BoundedText
{
    /// <summary>Cuts <paramref name="text"/> to <paramref name="maxLength"/> with an ellipsis, never inside a surrogate pair.</summary>
    public static string Cut(string text, int maxLength)
    {
        if (text.Length <= maxLength)
        {
            return text;
        }

        var kept = char.IsHighSurrogate(text[maxLength - 2]) ? maxLength - 2 : maxLength - 1;
        return string.Concat(text.AsSpan(0, kept), "…");
    }
}

using System.Text;

namespace Swarm.Agent.Redaction;

/// <summary>The parts of a URL that may hold a key: credentials, query and fragment.</summary>
internal static class UrlSecrets
{
    /// <summary>Works on the text, since a mistyped URL holds the same key as a good one.</summary>
    public static string Hide(string url)
    {
        var start = url.IndexOf("://", StringComparison.Ordinal) is >= 0 and var scheme ? scheme + 3 : 0;
        var at = url.LastIndexOf('@');
        var query = url.IndexOfAny(['?', '#']);
        return query >= 0 && at > query ? url[..Math.Min(start, query)] + Secrets.Mask
            : (at >= start ? url[..start] + Secrets.Mask + url[at..(query < 0 ? url.Length : query)] : query < 0 ? url : url[..query])
                + (query < 0 ? "" : url[query] + Secrets.Mask);
    }

    /// <summary>Each piece that a server or an exception might repeat.</summary>
    public static IEnumerable<string> Of(Uri url)
    {
        if (url.UserInfo.Length > 0)
        {
            yield return url.UserInfo;
            yield return url.UserInfo.Split(':', 2)[^1];
            yield return Convert.ToBase64String(Encoding.UTF8.GetBytes(Uri.UnescapeDataString(url.UserInfo)));
        }

        foreach (var pair in url.Query.TrimStart('?').Split('&'))
        {
            yield return pair.Split('=', 2)[^1];
        }
    }
}

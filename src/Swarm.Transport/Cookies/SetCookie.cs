using System.Globalization;
using System.Numerics;

namespace Swarm.Transport.Cookies;

/// <summary>Reads a <c>Set-Cookie</c> header as leniently as browsers do. The value is kept as it came, with quotes and commas.</summary>
internal static class SetCookie
{
    public const int MaxBytes = 4096;
    private static readonly char[] Blanks = [' ', '\t'];

    /// <summary>Null if the header is no cookie, or one that this site may not set.</summary>
    public static StoredCookie? Read(string header, CookieSite site, DateTimeOffset now)
    {
        var parts = header.Split(';');
        var (name, value) = Split(parts[0]);
        if (name.Length == 0 || value is null || name.Length + value.Length > MaxBytes || header.Any(IsForbidden))
        {
            return null;
        }

        var attributes = parts.Skip(1).Select(Split)
            .ToLookup(pair => pair.Name, pair => pair.Value ?? "", StringComparer.OrdinalIgnoreCase);
        var domain = attributes["Domain"].LastOrDefault(text => text.Length > 0)?.TrimStart('.').ToLowerInvariant();
        var path = attributes["Path"].LastOrDefault() is ['/', ..] given ? given : null;
        var isSecure = attributes.Contains("Secure");
        var isAllowed = (domain is null || MayShareWith(domain, site.Host))
            && (site.IsSecure || !isSecure)
            && (isSecure || !name.StartsWith("__Secure-", StringComparison.OrdinalIgnoreCase))
            && ((isSecure && domain is null && path == "/") || !name.StartsWith("__Host-", StringComparison.OrdinalIgnoreCase));
        return !isAllowed ? null : new StoredCookie(name, value)
        {
            Domain = domain ?? site.Host,
            IsHostOnly = domain is null || Uri.CheckHostName(domain) is UriHostNameType.IPv4 or UriHostNameType.IPv6,
            Path = path ?? site.Path[..Math.Max(1, site.Path.LastIndexOf('/'))],
            IsSecure = isSecure,
            Expires = attributes["Max-Age"].Select(age => After(now, age)).LastOrDefault(end => end is not null)
                ?? attributes["Expires"].Select(CookieDate.Read).LastOrDefault(end => end is not null)
                ?? DateTimeOffset.MaxValue,
        };
    }

    private static bool IsForbidden(char letter) => letter is (< ' ' and not '\t') or '\x7f';

    // A name of one label, such as "com", belongs to nobody.
    private static bool MayShareWith(string domain, string host) =>
        domain == host || (domain.Contains('.', StringComparison.Ordinal) && StoredCookie.IsWithin(host, domain));

    private static (string Name, string? Value) Split(string part) =>
        part.Split('=', 2) is [var name, var value] ? (name.Trim(Blanks), value.Trim(Blanks)) : (part.Trim(Blanks), null);

    private static DateTimeOffset? After(DateTimeOffset now, string seconds) =>
        BigInteger.TryParse(seconds, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var age)
            ? now.AddSeconds(Math.Max(0, int.CreateSaturating(age)))
            : null;
}

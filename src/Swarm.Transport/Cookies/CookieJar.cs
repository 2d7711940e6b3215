using Swarm.Abstractions;

namespace Swarm.Transport.Cookies;

/// <summary>
/// One bot's cookies, by RFC 6265, for all its REST calls and WebSocket handshakes. <see cref="System.Net.CookieContainer"/> splits
/// values at commas, and drops cookies that curl and browsers keep.
/// </summary>
internal sealed class CookieJar(BotWire bot)
{
    public const int MaxPerDomain = 180;
    private const int MaxCookies = 3000;

    // Oldest first. The array is replaced and never changed, so a request reads it with no lock.
    private volatile StoredCookie[] _cookies = [];

    public bool IsEmpty => _cookies.Length == 0;

    /// <summary>The <c>Cookie</c> header of a request, or null if it has none.</summary>
    /// <param name="site">Where the request goes.</param>
    /// <param name="own">The cookies that the request names itself, which come first.</param>
    public string? HeaderFor(CookieSite site, string? own)
    {
        var now = bot.Time.GetUtcNow();
        List<StoredCookie>? sent = null;
        foreach (var cookie in _cookies)
        {
            if (cookie.Expires > now && cookie.GoesTo(site))
            {
                // Longer paths go first, and among equals the older cookie.
                var place = (sent ??= []).Count;
                while (place > 0 && sent[place - 1].Path.Length < cookie.Path.Length)
                {
                    place--;
                }

                sent.Insert(place, cookie);
            }
        }

        return sent is null ? own : string.IsNullOrEmpty(own) ? string.Join("; ", sent) : $"{own}; {string.Join("; ", sent)}";
    }

    /// <summary>Takes one <c>Set-Cookie</c> header of a response. One that a browser would refuse changes nothing.</summary>
    public void Store(CookieSite site, string header)
    {
        bot.RememberSecretsIn(new Dictionary<string, string> { ["Set-Cookie"] = header });
        var now = bot.Time.GetUtcNow();
        if (SetCookie.Read(header, site, now) is not { } cookie)
        {
            return;
        }

        lock (this)
        {
            List<StoredCookie> all = [.. _cookies.Where(old => old.Expires > now)];
            if (!site.IsSecure && all.Exists(old => old.IsSecure && cookie.Shadows(old)))
            {
                return;
            }

            if (all.FindIndex(cookie.Replaces) is >= 0 and var place)
            {
                all[place] = cookie;
            }
            else
            {
                all.Add(cookie);
            }

            all.RemoveAll(old => old.Expires <= now);
            var isDomainFull = all.Count(old => old.Domain == cookie.Domain) > MaxPerDomain;
            if (isDomainFull || all.Count > MaxCookies)
            {
                all.RemoveAt(isDomainFull ? all.FindIndex(old => old.Domain == cookie.Domain) : 0);
            }

            _cookies = [.. all];
        }
    }
}

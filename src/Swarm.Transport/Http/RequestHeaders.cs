using System.Net;
using System.Net.Http.Headers;
using Swarm.Transport.Codecs;
using Swarm.Transport.Cookies;
using Swarm.Transport.Hosting;

namespace Swarm.Transport.Http;

/// <summary>What a bot adds to a REST request for the server that it goes to. A header of the request itself is never replaced.</summary>
internal static class RequestHeaders
{
    private const string Cookie = "Cookie";

    /// <param name="request">With the address that it goes to next.</param>
    /// <param name="runtime">What bots share.</param>
    /// <param name="token">Null if the bot has none for this server.</param>
    /// <param name="traceParent">Null outside a trace.</param>
    public static void Add(HttpRequestMessage request, TransportRuntime runtime, string? token, string? traceParent)
    {
        var headers = request.Headers;
        AddIfAbsent(headers, "Authorization", token is null ? null : $"Bearer {token}");
        AddIfAbsent(headers, TraceHeaders.Parent, traceParent);
        foreach (var (name, value) in runtime.HeadersFor(request.RequestUri!))
        {
            // A request refuses the headers that belong to its body, such as Content-Type.
            if (!AddIfAbsent(headers, name, value) && request.Content is { } body)
            {
                AddIfAbsent(body.Headers, name, value);
            }
        }

        AddIfAbsent(headers, "User-Agent", runtime.UserAgent);
        AddIfAbsent(headers, "Accept-Encoding", runtime.Options.Compress ? ContentCoding.Offer : null);
        if (runtime.Options.Http2 && !headers.NonValidated.Contains("Upgrade"))
        {
            // Without TLS there is no way to negotiate, and a policy that allowed HTTP/1.1 would always get it.
            request.Version = HttpVersion.Version20;
            request.VersionPolicy = request.RequestUri!.Scheme == Uri.UriSchemeHttps
                ? HttpVersionPolicy.RequestVersionOrLower
                : HttpVersionPolicy.RequestVersionExact;
        }
    }

    /// <summary>Takes the configured headers off again, before the request is turned to what may be another server.</summary>
    public static void RemoveConfigured(HttpRequestMessage request, TransportRuntime runtime)
    {
        foreach (var (name, value) in runtime.HeadersFor(request.RequestUri!))
        {
            if (ValueOf(request.Headers, name) == value)
            {
                request.Headers.Remove(name);
            }
        }
    }

    public static string? ValueOf(HttpHeaders headers, string name) =>
        headers.NonValidated.TryGetValues(name, out var values) ? values.ToString() : null;

    /// <summary>Adds the jar's cookies to the request's own, which it returns for <see cref="SetCookies"/> to put back.</summary>
    public static string? AddCookies(HttpRequestMessage request, CookieJar jar)
    {
        var own = request.Headers.NonValidated.TryGetValues(Cookie, out var values) ? string.Join("; ", values) : null;
        SetCookies(request, jar.HeaderFor(SiteOf(request), own));
        return own;
    }

    public static void SetCookies(HttpRequestMessage request, string? cookies)
    {
        request.Headers.Remove(Cookie);
        AddIfAbsent(request.Headers, Cookie, cookies);
    }

    public static void KeepCookies(HttpRequestMessage request, HttpResponseMessage response, CookieJar jar)
    {
        if (response.Headers.NonValidated.TryGetValues("Set-Cookie", out var headers))
        {
            foreach (var header in headers)
            {
                jar.Store(SiteOf(request), header);
            }
        }
    }

    public static CookieSite SiteOf(HttpRequestMessage request) => CookieSite.Of(request.RequestUri!, ValueOf(request.Headers, "Host"));

    /// <summary>False if these headers have no place for the name.</summary>
    private static bool AddIfAbsent(HttpHeaders headers, string name, string? value) =>
        value is null || headers.NonValidated.Contains(name) || headers.TryAddWithoutValidation(name, value);
}

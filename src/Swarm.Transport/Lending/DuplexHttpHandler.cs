using Swarm.Transport.Cookies;
using Swarm.Transport.Hosting;
using Swarm.Transport.Http;

namespace Swarm.Transport.Lending;

/// <summary>
/// Sends a library's upgrades and gRPC requests with the bot's headers and cookies. They have no one reply to time, so they are no calls:
/// their connections are lent ones, whose bytes are counted and delayed.
/// </summary>
internal sealed class DuplexHttpHandler(HttpMessageHandler inner, TransportRuntime runtime, CookieJar cookies, Func<Uri, string?> tokenFor)
    : DelegatingHandler(inner)
{
    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        var version = (request.Version, request.VersionPolicy);
        RequestHeaders.Add(request, runtime, tokenFor(request.RequestUri!), traceParent: null);
        RequestHeaders.AddCookies(request, cookies);
        (request.Version, request.VersionPolicy) = version;
        var response = await base.SendAsync(request, cancellationToken).ConfigureAwait(false);
        RequestHeaders.KeepCookies(request, response, cookies);
        return response;
    }
}

using System.Net;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.Http;

/// <summary>
/// Which redirects are followed, and how they change a request. <see cref="SocketsHttpHandler"/> would take the configured headers,
/// which may be keys, to any server, and would pass off redirects without end as an answer.
/// </summary>
internal static class Redirects
{
    public const int MaxHops = 50;

    private static readonly string[] ForOneServer = ["Authorization", "Proxy-Authorization", "Cookie", "Host"];

    /// <summary>Where a response sends its request, or null if it is the last one.</summary>
    public static Uri? TargetOf(HttpResponseMessage response, Uri from)
    {
        if ((int)response.StatusCode is not ((>= 300 and <= 303) or 307 or 308)
            || response.Headers.Location is not { } location
            || !Uri.TryCreate(from, location, out var target))
        {
            return null;
        }

        return target.Scheme == Uri.UriSchemeHttps || (target.Scheme == Uri.UriSchemeHttp && from.Scheme == Uri.UriSchemeHttp)
            ? target
            : null;
    }

    public static void Turn(HttpRequestMessage request, HttpStatusCode status, Uri target)
    {
        if (!Endpoint.IsSameServer(target, request.RequestUri))
        {
            Array.ForEach(ForOneServer, name => request.Headers.Remove(name));
        }

        request.RequestUri = target;
        var becomesGet = status == HttpStatusCode.SeeOther
            ? request.Method != HttpMethod.Head
            : status < HttpStatusCode.SeeOther && request.Method == HttpMethod.Post;
        if (becomesGet)
        {
            (request.Method, request.Content, request.Headers.TransferEncodingChunked) = (HttpMethod.Get, null, null);
        }
    }
}

using Swarm.Transport.Configuration;

namespace Swarm.Transport.Cookies;

/// <summary>What cookies know of a request's address. The port is no part of it.</summary>
/// <param name="Host">In lower case.</param>
/// <param name="Path">Without the query.</param>
/// <param name="IsSecure">Whether it is reached by TLS or is this machine, which curl and browsers trust alike.</param>
internal readonly record struct CookieSite(string Host, string Path, bool IsSecure)
{
    /// <summary>As in curl, a <c>Host</c> header stands in for the host of the address.</summary>
    public static CookieSite Of(Uri address, string? hostHeader)
    {
        var host = Endpoint.NameIn(hostHeader) ?? address.IdnHost;
        return new(host, address.AbsolutePath, address.Scheme is "https" or "wss" || host is "localhost" or "127.0.0.1" or "::1");
    }
}

using System.Net;
using System.Net.Sockets;

namespace Swarm.Cluster.Connection;

/// <summary>A silo's address as typed. A name is looked up anew each time, since a container that restarts gets another address.</summary>
internal sealed record HostAddress(string Host, int Port)
{
    public const int DefaultPort = 30000;

    /// <summary>Whether it is loopback by its very spelling, whatever a name server may say later.</summary>
    public bool IsLoopback => Host == "localhost" || (IPAddress.TryParse(Host, out var address) && IPAddress.IsLoopback(address));

    public static HostAddress Parse(string text)
    {
        var isAddress = Uri.TryCreate($"swarm://{text.Trim()}", UriKind.Absolute, out var uri)
            && uri is { Host.Length: > 0, PathAndQuery: "/", UserInfo: "", Fragment: "" }
            && !uri.Host.All(char.IsAsciiDigit) && !text.Trim().All(char.IsAsciiDigit);
        return isAddress ? new HostAddress(uri!.IdnHost, uri.Port < 0 ? DefaultPort : uri.Port)
            : throw new FormatException($"\"{text}\" is not an address. Write it like silo.internal, 10.0.0.5:30000 or [::1]:30000.");
    }

    public static IReadOnlyList<HostAddress> ParseList(string text) => [.. text.Split(',').Select(Parse)];

    /// <exception cref="SocketException">The name is not known.</exception>
    public async Task<IPEndPoint> Resolve()
    {
        var address = Host == "localhost" ? IPAddress.Loopback
            : IPAddress.TryParse(Host, out var literal) ? literal
            : (await Dns.GetHostAddressesAsync(Host)).MinBy(found => found.AddressFamily);
        return new IPEndPoint(address ?? throw new SocketException((int)SocketError.HostNotFound), Port);
    }

    public override string ToString() => Host.Contains(':', StringComparison.Ordinal) ? $"[{Host}]:{Port}" : $"{Host}:{Port}";
}

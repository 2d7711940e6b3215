using System.Runtime.CompilerServices;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Transport.Configuration;

/// <summary>A target, with all that follows from its address worked out once.</summary>
internal sealed class Endpoint
{
    private static readonly string[] Schemes = ["ws", "wss", "grpc", "grpcs", "http", "https", "tcp", "tcps", "udp", "memory"];

    private ConditionalWeakTable<IMethod, Uri>? _methodAddresses;

    /// <param name="address">A valid target.</param>
    /// <param name="name">What connects are reported under, or null for the address itself.</param>
    public Endpoint(Uri address, string? name)
    {
        Address = address;
        Text = Describe(address);
        UsesTls = address.Scheme is "wss" or "grpcs" or "https" or "tcps";
        Port = address.Port >= 0 ? address.Port : UsesTls ? 443 : 80;
        Connect = new Operation(OperationKind.Connect, $"connect {name ?? address.Scheme}");
    }

    public Uri Address { get; }

    /// <summary>The address for messages: no user, password or query, where secrets live.</summary>
    public string Text { get; }

    public bool UsesTls { get; }

    public int Port { get; }

    public Operation Connect { get; }

    /// <summary>The name that TLS asks for and checks. Null leaves it to a configured <c>Host</c> header, or else the address.</summary>
    public string? TlsName { get; init; }

    /// <summary>Whether TLS lets a REST server choose HTTP/2.</summary>
    public bool OffersHttp2 { get; init; }

    public bool IsRest => Address.Scheme is "http" or "https";

    public bool IsWebSocket => Address.Scheme is "ws" or "wss";

    public bool IsDatagram => Address.Scheme == "udp";

    public bool IsNativeGrpc => Address.Scheme is "grpc" or "grpcs";

    /// <summary>The root of the HTTP server at the same host and port.</summary>
    public Uri HttpRoot => field ??= new UriBuilder(UsesTls ? "https" : "http", Address.Host, Port).Uri;

    /// <summary>Where a native gRPC call goes. It is parsed once.</summary>
    public Uri AddressOf(IMethod method) => LazyInitializer.EnsureInitialized(ref _methodAddresses)
        .GetOrAdd(method, static (method, root) => new Uri(root, method.FullName), HttpRoot);

    /// <summary>The name in a <c>Host</c> header, in lower case and without its port. Null if there is none.</summary>
    public static string? NameIn(string? hostHeader) =>
        hostHeader is not null && Uri.TryCreate($"http://{hostHeader.Trim()}", UriKind.Absolute, out var url) ? url.IdnHost : null;

    public static bool IsSameServer(Uri address, Uri? server) =>
        address.Port == server?.Port && address.Host == server.Host && address.Scheme == server.Scheme;

    public static string? ProblemWith(Uri address, TransportOptions options)
    {
        if (!address.IsAbsoluteUri || address.Host.Length == 0)
        {
            var text = address.OriginalString.Split('?')[0].Split('@')[^1];
            return $"The target \"{text}\" needs a scheme and a host, such as ws://localhost:5000/ws.";
        }

        var target = $"The target \"{Describe(address)}\"";
        return address switch
        {
            _ when options.Carriers.ContainsKey(address.Scheme) => null,
            _ when !Schemes.Contains(address.Scheme) =>
                $"No target has the scheme \"{address.Scheme}\". Use one of {string.Join(", ", Schemes.Concat(options.Carriers.Keys))}.",
            { UserInfo.Length: > 0 } => $"{target} has a user name or password in it. Send them in an Authorization header.",
            { Port: 0 } or { Scheme: "tcp" or "tcps" or "udp", Port: < 0 } => $"{target} needs a port from 1 to 65535.",
            { Scheme: "udp" } when options.Proxy is not null => $"{target} is UDP, which cannot go through a proxy. Leave the proxy out.",
            { Scheme: "grpc" or "grpcs", AbsolutePath.Length: > 1 } => $"{target} has a path, which native gRPC cannot use. Remove it.",
            _ => null,
        };
    }

    private static string Describe(Uri address) =>
        $"{address.Scheme}://{address.Authority}{(address.AbsolutePath == "/" ? "" : address.AbsolutePath)}";
}

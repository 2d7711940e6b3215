using System.Net;
using System.Net.Sockets;
using System.Security.Claims;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using Grpc.Core;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.Primitives;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>What is known of a client from its connection. A copy, since calls may outlive the handshake's own context.</summary>
internal sealed record Caller(string ConnectionId, EndPoint? Local, EndPoint? Remote)
{
    private const string CommonName = "x509_common_name";

    public KeyValuePair<string, StringValues>[] Headers { get; init; } = [];

    public QueryString Query { get; init; }

    public bool IsHttps { get; init; }

    public ClaimsPrincipal? User { get; init; }

    public X509Certificate2? Certificate { get; init; }

    public string Peer =>
        Remote is IPEndPoint remote ? $"{(remote.AddressFamily == AddressFamily.InterNetwork ? "ipv4" : "ipv6")}:{remote}" : "unknown";

    public AuthContext AuthContext => Certificate?.GetNameInfo(X509NameType.SimpleName, forIssuer: false) is { } name
        ? new(CommonName, new() { [CommonName] = [AuthProperty.Create(CommonName, Encoding.UTF8.GetBytes(name))] })
        : new(null, []);

    public static Caller Of(HttpContext handshake)
    {
        var connection = handshake.Connection;
        var local = Pair(connection.LocalIpAddress, connection.LocalPort);
        return new(connection.Id, local, Pair(connection.RemoteIpAddress, connection.RemotePort))
        {
            Headers = [.. handshake.Request.Headers],
            Query = handshake.Request.QueryString,
            IsHttps = handshake.Request.IsHttps,
            User = handshake.User,
            Certificate = connection.ClientCertificate,
        };
    }

    /// <summary>A context for one call, as if it were a request: the handshake's headers, overlaid with the call's own.</summary>
    public HttpContext ContextFor(string method, Metadata callHeaders)
    {
        // A call with credentials of its own stands on them alone, whoever opened the connection.
        var http = new DefaultHttpContext { User = (callHeaders.Get("authorization") is null ? User : null) ?? new(new ClaimsIdentity()) };
        (http.Request.Method, http.Request.Path, http.Request.QueryString) = (HttpMethods.Post, method, Query);
        http.Request.IsHttps = IsHttps;
        foreach (var (name, values) in Headers)
        {
            http.Request.Headers[name] = values;
        }

        foreach (var entries in callHeaders.GroupBy(entry => entry.Key))
        {
            http.Request.Headers[entries.Key] =
                entries.Select(entry => entry.IsBinary ? Convert.ToBase64String(entry.ValueBytes) : entry.Value).ToArray();
        }

        var connection = http.Connection;
        (connection.Id, connection.ClientCertificate) = (ConnectionId, Certificate);
        (connection.LocalIpAddress, connection.LocalPort) = Local is IPEndPoint local ? (local.Address, local.Port) : (null, 0);
        (connection.RemoteIpAddress, connection.RemotePort) = Remote is IPEndPoint remote ? (remote.Address, remote.Port) : (null, 0);
        return http;
    }

    private static IPEndPoint? Pair(IPAddress? address, int port) => address is null ? null : new(address, port);
}

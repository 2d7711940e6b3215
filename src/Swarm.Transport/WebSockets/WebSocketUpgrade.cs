using System.Diagnostics.CodeAnalysis;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Cookies;
using Swarm.Transport.Errors;

namespace Swarm.Transport.WebSockets;

/// <summary>The opening handshake of RFC 6455. <see cref="ClientWebSocket"/> would keep about 18 KiB for each bot.</summary>
internal static class WebSocketUpgrade
{
    private const int MaxResponseBytes = 64 << 10;
    private const string Protocol = "Sec-WebSocket-Protocol";
    private const string Extensions = "Sec-WebSocket-Extensions";

    public static async Task<Upgrade> Run(
        Stream stream,
        Uri address,
        Dictionary<string, string> headers,
        CookieJar cookies,
        TransportOptions options,
        CancellationToken cancellation)
    {
        var site = CookieSite.Of(address, headers.GetValueOrDefault("Host"));
        if (cookies.HeaderFor(site, headers.GetValueOrDefault("Cookie")) is { } cookie)
        {
            headers["Cookie"] = cookie;
        }

        var key = Convert.ToBase64String(RandomNumberGenerator.GetBytes(16));
        await stream.WriteAsync(Request(address, headers, key, options), cancellation).ConfigureAwait(false);
        var (lines, surplus) = await ReadResponse(stream, cancellation).ConfigureAwait(false);
        foreach (var value in Values(lines, "Set-Cookie"))
        {
            cookies.Store(site, value);
        }

        Check(lines, key);
        var chosen = Items(Header(lines, Protocol));
        CheckSubProtocol(Items(headers.GetValueOrDefault(Protocol)), chosen, options.SubProtocol);
        var deflate = PerMessageDeflate.Agree(Items(headers.GetValueOrDefault(Extensions)), Items(Header(lines, Extensions)));
        return new Upgrade(surplus, chosen.FirstOrDefault(), deflate);
    }

    /// <summary>The <c>Sec-WebSocket-Accept</c> that answers a key.</summary>
    [SuppressMessage("Security", "CA5350", Justification = "RFC 6455 prescribes SHA-1, and nothing secret depends on it.")]
    public static string AcceptFor(string key) =>
        Convert.ToBase64String(SHA1.HashData(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));

    private static byte[] Request(Uri address, Dictionary<string, string> headers, string key, TransportOptions options)
    {
        var host = address.HostNameType == UriHostNameType.Dns ? address.IdnHost : address.Host;
        headers.TryAdd("Host", address.IsDefaultPort ? host : $"{host}:{address.Port}");
        headers["Connection"] = "Upgrade";
        headers["Upgrade"] = "websocket";
        headers["Sec-WebSocket-Version"] = "13";
        headers["Sec-WebSocket-Key"] = key;
        if (options.SubProtocol is { } subProtocol)
        {
            headers[Protocol] = subProtocol;
        }

        if (options.Compress)
        {
            headers.TryAdd(Extensions, PerMessageDeflate.Offer);
        }

        var lines = string.Concat(headers.Select(header => $"{header.Key}: {header.Value}\r\n"));
        return Encoding.Latin1.GetBytes($"GET {address.PathAndQuery} HTTP/1.1\r\n{lines}\r\n");
    }

    private static async Task<(string[] Lines, byte[] Surplus)> ReadResponse(Stream stream, CancellationToken cancellation)
    {
        var response = PooledBuffer.Rent();
        int end;
        while ((end = response.Written.Span.IndexOf("\r\n\r\n"u8)) < 0)
        {
            var read = await stream.ReadAsync(response.GetMemory(), cancellation).ConfigureAwait(false);
            response.Advance(read);
            if (read == 0)
            {
                throw new ConnectionException($"{Causes.PeerClosed} before it answered the upgrade, as some servers do for a wrong path");
            }

            if (response.Length > MaxResponseBytes || !"HTTP/"u8.StartsWith(response.Written.Span[..Math.Min(5, response.Length)]))
            {
                throw new ConnectionException("the answer to the upgrade is not HTTP/1.1. Check the scheme and the port");
            }
        }

        var result = (Encoding.Latin1.GetString(response.Written.Span[..end]).Split("\r\n"), response.Written[(end + 4)..].ToArray());
        response.Return();
        return result;
    }

    private static void Check(string[] lines, string key)
    {
        var status = lines[0].Split(' ', 2)[^1].Trim();
        if (status.Split(' ')[0] is not "101" and var code)
        {
            var advice = code is "200" or "400" or "404" ? ". Check the path and the query of the address" : "";
            throw new ConnectionException($"the server refused the upgrade with HTTP {BoundedText.Cut(status, 100)}{advice}");
        }

        if (!string.Equals(Header(lines, "Upgrade"), "websocket", StringComparison.OrdinalIgnoreCase))
        {
            throw new ConnectionException("the server's answer lacks the header \"Upgrade: websocket\"");
        }

        if (!Items(Header(lines, "Connection")).Contains("Upgrade", StringComparer.OrdinalIgnoreCase))
        {
            throw new ConnectionException("the server's answer lacks the header \"Connection: Upgrade\"");
        }

        if (Header(lines, "Sec-WebSocket-Accept") != AcceptFor(key))
        {
            throw new ConnectionException("the server's Sec-WebSocket-Accept header is missing or wrong");
        }
    }

    private static void CheckSubProtocol(string[] offered, string[] chosen, string? required)
    {
        if (required is not null && !chosen.Contains(required))
        {
            throw new ConnectionException($"the server did not agree to the subprotocol \"{required}\"");
        }

        if (chosen.Length > 1 || (chosen is [var one] && !offered.Contains(one)))
        {
            throw new ConnectionException(
                $"the server chose the subprotocol \"{BoundedText.Cut(string.Join(", ", chosen), 100)}\", which was not offered");
        }
    }

    /// <summary>The value of each line that has this name.</summary>
    private static IEnumerable<string> Values(string[] lines, string name) => lines
        .Where(line => line.Length > name.Length && line[name.Length] == ':' && line.StartsWith(name, StringComparison.OrdinalIgnoreCase))
        .Select(line => line[(name.Length + 1)..].Trim(' ', '\t'));

    private static string Header(string[] lines, string name) => string.Join(", ", Values(lines, name));

    private static string[] Items(string? list) =>
        list?.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries) ?? [];
}

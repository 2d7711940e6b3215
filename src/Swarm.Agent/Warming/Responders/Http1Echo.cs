using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Security.Cryptography;
using System.Text;

namespace Swarm.Agent.Warming.Responders;

/// <summary>Answers HTTP/1.1 requests with their own bodies.</summary>
internal static class Http1Echo
{
    private const string WebSocketSalt = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    public static async Task Serve(Stream stream)
    {
        var buffer = new byte[Responder.BufferBytes];
        while (true)
        {
            var length = await ReadHeader(stream, "Content-Length:") ?? "0";
            var body = buffer.AsMemory(0, int.Parse(length, CultureInfo.InvariantCulture));
            await stream.ReadExactlyAsync(body);
            var head = $"HTTP/1.1 200 OK\r\nContent-Type: application/json; charset=utf-8\r\nContent-Length: {length}\r\n\r\n";
            await stream.WriteAsync((byte[])[.. Encoding.ASCII.GetBytes(head), .. body.Span]);
        }
    }

    [SuppressMessage("Security", "CA5350", Justification = "The WebSocket handshake prescribes SHA-1, and protects nothing with it.")]
    public static async Task AcceptUpgrade(Stream stream)
    {
        var key = await ReadHeader(stream, "Sec-WebSocket-Key:");
        var accept = Convert.ToBase64String(SHA1.HashData(Encoding.ASCII.GetBytes(key + WebSocketSalt)));
        await stream.WriteAsync(Encoding.ASCII.GetBytes(
            $"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"));
    }

    /// <summary>Reads a request up to its body, and no further.</summary>
    private static async Task<string?> ReadHeader(Stream stream, string name)
    {
        var (head, length) = (new byte[Responder.BufferBytes], 0);
        while (!head.AsSpan(0, length).EndsWith("\r\n\r\n"u8))
        {
            await stream.ReadExactlyAsync(head.AsMemory(length++, 1));
        }

        await Responder.Hesitate();
        var lines = Encoding.ASCII.GetString(head, 0, length).Split("\r\n");
        return Array.Find(lines, line => line.StartsWith(name, StringComparison.OrdinalIgnoreCase))?[name.Length..].Trim();
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;

namespace Swarm.Transport.Tests.Support;

/// <summary>A server that the test plays by hand, byte by byte if it likes.</summary>
internal sealed class ScriptedPeer : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly List<Socket> _sockets = [];

    public ScriptedPeer() => _listener.Start();

    /// <summary>The lines of the last request that was read.</summary>
    public List<string> Request { get; } = [];

    public NetworkStream Stream { get; private set; }

    public Uri Address(string scheme = "ws", string rest = "/ws") => new($"{scheme}://{_listener.LocalEndpoint}{rest}");

    public async Task<NetworkStream> Accept()
    {
        _sockets.Add(await _listener.AcceptSocketAsync().Soon());
        _sockets[^1].NoDelay = true;
        return Stream = new NetworkStream(_sockets[^1], ownsSocket: true);
    }

    public async Task ReadRequest()
    {
        Request.Clear();
        using var reader = new StreamReader(Stream, leaveOpen: true);
        while (await reader.ReadLineAsync().Soon() is { Length: > 0 } line)
        {
            Request.Add(line);
        }
    }

    public Task Write(string text) => Stream.WriteAsync(Encoding.Latin1.GetBytes(text)).AsTask();

    /// <param name="headers">More response headers, each with its line end.</param>
    /// <param name="after">Bytes that go out in one packet with the response.</param>
    /// <param name="deflate">What the server's end compresses with, if the headers agree to that.</param>
    /// <param name="switching">The headers that every answer needs.</param>
    [SuppressMessage("Security", "CA5350", Justification = "RFC 6455 prescribes SHA-1.")]
    public async Task<WebSocket> Upgrade(
        string headers = "",
        string after = "",
        WebSocketDeflateOptions deflate = null,
        string switching = "Upgrade: WebSocket\r\nConnection: keep-alive, upgrade\r\n")
    {
        await Accept();
        await ReadRequest();
        var key = Request.Single(line => line.StartsWith("Sec-WebSocket-Key", StringComparison.Ordinal)).Split(' ')[1];
        var accept = Convert.ToBase64String(SHA1.HashData(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
        await Write($"HTTP/1.1 101 Switching Protocols\r\n{switching}sec-websocket-accept: {accept}\r\n{headers}\r\n{after}");
        return WebSocket.CreateFromStream(Stream, new WebSocketCreationOptions { IsServer = true, DangerousDeflateOptions = deflate });
    }

    public void Dispose()
    {
        _listener.Dispose();
        _sockets.ForEach(socket => socket.Dispose());
    }
}

using System.Buffers.Binary;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Text;

namespace Swarm.Transport.Tests.Messages;

/// <summary>The server's end of <see cref="WordCodec"/>, played by the test, on ws, wss, tcp, tcps or udp.</summary>
internal sealed class WordPeer : IDisposable
{
    private readonly ScriptedPeer _streams = new();
    private readonly UdpClient _datagrams = new(new IPEndPoint(IPAddress.Loopback, 0));
    private readonly string _scheme;
    private readonly TlsFront _front;
    private WebSocket _webSocket;

    public WordPeer(string scheme)
    {
        _scheme = scheme is "wss" or "tcps" ? scheme[..^1] : scheme;
        var plain = scheme == "udp" ? new($"udp://{_datagrams.Client.LocalEndPoint}") : _streams.Address(_scheme, "");
        _front = scheme == _scheme ? null : new(plain);
        Address = _front?.Address ?? plain;
    }

    public Uri Address { get; }

    /// <summary>Where the last datagram came from.</summary>
    public IPEndPoint Client { get; private set; }

    /// <summary>Opens the bot's connection. A server on UDP learns of it from a first word.</summary>
    public async Task<MessageConnection<string, string>> Accept(TestBot bot, WordCodec codec = null)
    {
        var opening = bot.Connection.Open(codec ?? new WordCodec());
        _webSocket = _scheme == "ws" ? await _streams.Upgrade() : null;
        _ = _scheme == "tcp" ? await _streams.Accept() : null;
        var connection = await opening.Soon();
        if (_scheme == "udp")
        {
            await connection.Send("hello");
            await Hear();
        }

        return connection;
    }

    public async Task Say(params string[] messages)
    {
        foreach (var bytes in messages.Select(Encoding.UTF8.GetBytes))
        {
            await (_scheme switch
            {
                "ws" => _webSocket.SendAsync(bytes, WebSocketMessageType.Binary, true, default),
                "tcp" => _streams.Stream.WriteAsync((byte[])[0, 0, (byte)(bytes.Length >> 8), (byte)bytes.Length, .. bytes]).AsTask(),
                _ => _datagrams.SendAsync(bytes, Client).AsTask(),
            });
        }
    }

    public async Task<string> Hear()
    {
        if (_scheme == "udp")
        {
            var datagram = await _datagrams.ReceiveAsync().Soon();
            Client = datagram.RemoteEndPoint;
            return Encoding.UTF8.GetString(datagram.Buffer);
        }

        var buffer = new byte[1 << 16];
        if (_webSocket is not null)
        {
            return Encoding.UTF8.GetString(buffer, 0, (await _webSocket.ReceiveAsync(buffer, default).Soon()).Count);
        }

        await _streams.Stream.ReadExactlyAsync(buffer, 0, sizeof(int)).AsTask().Soon();
        var length = BinaryPrimitives.ReadInt32BigEndian(buffer);
        await _streams.Stream.ReadExactlyAsync(buffer, 0, length).AsTask().Soon();
        return Encoding.UTF8.GetString(buffer, 0, length);
    }

    public void Dispose()
    {
        _front?.Dispose();
        _streams.Dispose();
        _datagrams.Dispose();
        _webSocket?.Dispose();
    }
}

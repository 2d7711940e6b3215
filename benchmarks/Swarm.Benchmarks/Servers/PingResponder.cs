using System.Net;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Text;
using Swarm.Benchmarks.Polling;
using Swarm.Transport.WebSockets;

namespace Swarm.Benchmarks.Servers;

/// <summary>
/// Answers Pings on the WebSocket channel from one <c>epoll</c> loop, with as little work as a server can, so that the generator sets the
/// pace. Its second port has TLS. It answers a plain HTTP request with its counts of calls and of open WebSockets.
/// </summary>
internal sealed class PingResponder
{
    private const string KeyHeader = "Sec-WebSocket-Key:";

    private readonly Poller _poller = new();
    private readonly PingReplies _replies = new();
    private readonly byte[] _input = new byte[4096];
    private int _open;

    public int Run(IPEndPoint address, bool spins)
    {
        Listen(address, stream => stream);
        Listen(new IPEndPoint(address.Address, address.Port + 1), LoopbackTls.Accept);
        return _poller.Run(spins);
    }

    private void Listen(IPEndPoint address, Func<Stream, Stream> secure)
    {
        var listener = new TcpListener(address);
        listener.Start();
        _poller.Watch(listener.Server, () => Serve(listener.AcceptSocket(), secure));
    }

    private void Serve(Socket socket, Func<Stream, Stream> secure)
    {
        socket.NoDelay = true;
        Stream? stream = null;
        _poller.Watch(socket, () =>
        {
            try
            {
                if (stream is null ? Upgrade(stream = secure(new DirectStream(socket))) : Answer(stream))
                {
                    return;
                }
            }
            catch (Exception error) when (error is IOException or AuthenticationException)
            {
                // A generator was ended in the middle of a TLS handshake or record.
            }

            socket.Dispose();
        });
    }

    private bool Upgrade(Stream stream)
    {
        using var request = new StreamReader(stream, leaveOpen: true);
        string? key = null;
        while (request.ReadLine() is { Length: > 0 } line)
        {
            key = line.StartsWith(KeyHeader, StringComparison.OrdinalIgnoreCase) ? line[KeyHeader.Length..].Trim() : key;
        }

        var response = key is null
            ? $"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{_replies.Answered} {_open}"
            : "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + $"Sec-WebSocket-Accept: {WebSocketUpgrade.AcceptFor(key)}\r\n\r\n";
        stream.Write(Encoding.ASCII.GetBytes(response).AsSpan());
        _open += key is null ? 0 : 1;
        return key is not null;
    }

    private bool Answer(Stream stream)
    {
        var read = stream.Read(_input.AsSpan());
        if (read == 0)
        {
            _open--;
            return false;
        }

        stream.Write(_replies.To(_input.AsSpan(0, read)));
        return true;
    }
}

using System.Buffers;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Grpc.Core;
using Swarm.Transport.Codecs;
using Swarm.Transport.WebSockets;

namespace Swarm.Benchmarks.Servers;

/// <summary>
/// Answers Pings on the WebSocket channel with as little work as a server can, so that the generator sets the pace. It takes only short,
/// whole frames, and answers any plain HTTP request with its count.
/// </summary>
internal static class PingResponder
{
    private const string KeyHeader = "Sec-WebSocket-Key:";
    private const byte Binary = 0x82;
    private const byte Close = 0x88;
    private const byte Ping = 0x89;
    private const byte Pong = 0x8A;
    private const int HeaderBytes = 6;

    private static long _answered;

    public static async Task<int> Run(int port)
    {
        // Each frame is answered on the thread that polls the sockets. The runtime reads this when the first socket is made.
        Environment.SetEnvironmentVariable("DOTNET_SYSTEM_NET_SOCKETS_INLINE_COMPLETIONS", "1");
        using var listener = new TcpListener(IPAddress.Loopback, port);
        listener.Start();
        _ = Accept(listener);

        // Its input closes when the benchmark ends, however that ends.
        await Console.In.ReadToEndAsync();
        return 0;
    }

    private static async Task Accept(TcpListener listener)
    {
        while (true)
        {
            _ = Serve(await listener.AcceptSocketAsync());
        }
    }

    private static async Task Serve(Socket socket)
    {
        socket.NoDelay = true;
        await using var stream = new NetworkStream(socket, ownsSocket: true);
        if (!await Upgrade(stream))
        {
            return;
        }

        var (input, output) = (new byte[1024], new ArrayBufferWriter<byte>());
        while (await stream.ReadAsync(input) is > 0 and var read)
        {
            output.ResetWrittenCount();
            for (var at = 0; at < read; at += HeaderBytes + (input[at + 1] & 0x7F))
            {
                Answer(input.AsMemory(at..read), output);
            }

            await stream.WriteAsync(output.WrittenMemory);
        }
    }

    private static async Task<bool> Upgrade(Stream stream)
    {
        using var request = new StreamReader(stream, leaveOpen: true);
        string? key = null;
        while (await request.ReadLineAsync() is { Length: > 0 } line)
        {
            key = line.StartsWith(KeyHeader, StringComparison.OrdinalIgnoreCase) ? line[KeyHeader.Length..].Trim() : key;
        }

        await stream.WriteAsync(Encoding.ASCII.GetBytes(key is null
            ? $"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{Interlocked.Read(ref _answered)}"
            : "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + $"Sec-WebSocket-Accept: {WebSocketUpgrade.AcceptFor(key)}\r\n\r\n"));
        return key is not null;
    }

    private static void Answer(Memory<byte> frame, ArrayBufferWriter<byte> output)
    {
        var (kind, payload) = (frame.Span[0], frame.Slice(HeaderBytes, frame.Span[1] & 0x7F));
        Unmask(payload.Span, frame.Span[2..HeaderBytes]);
        if (kind is Ping or Close)
        {
            output.Write([kind == Ping ? Pong : Close, (byte)payload.Length, .. payload.Span]);
        }
        else if (kind == Binary && Envelope.Parse(payload) is { Payload: { } message } call)
        {
            // The reply is the request without its method and end mark, and with an empty status, which is as long as that mark.
            output.Write([Binary, (byte)(payload.Length - 2 - call.Method!.Length)]);
            new Envelope(call.CallId) { Payload = message, Status = Status.DefaultSuccess }.WriteTo(output);
            Interlocked.Increment(ref _answered);
        }
    }

    private static void Unmask(Span<byte> payload, ReadOnlySpan<byte> mask)
    {
        for (var i = 0; i < payload.Length; i++)
        {
            payload[i] ^= mask[i & 3];
        }
    }
}

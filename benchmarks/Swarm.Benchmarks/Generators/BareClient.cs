using System.Net.WebSockets;
using Game.Protocol;
using Grpc.Net.Client;

namespace Swarm.Benchmarks.Generators;

/// <summary>.NET's stock clients in plain loops, a connection to each user, measuring and checking nothing.</summary>
internal static class BareClient
{
    private static readonly TimeSpan Lifetime = TimeSpan.FromMinutes(15);

    public static async Task<int> Run(string mode, Uri url, int users)
    {
        using var connects = new SemaphoreSlim(100);
        var loops = Enumerable.Range(0, users).Select(_ => Task.Run(() => mode switch
        {
            "http" => Get(url),
            "grpc" => CallGrpc(url),
            _ => CallWebSocket(url, connects, idle: mode == "idle"),
        }));
        await await Task.WhenAny([.. loops, Task.Delay(Lifetime)]);
        return 0;
    }

    public static PingService.PingServiceClient OpenGrpc(Uri url) =>
        new(GrpcChannel.ForAddress(
            $"http://{url.Authority}",
            new GrpcChannelOptions { HttpHandler = new SocketsHttpHandler { UseProxy = false } }));

    private static async Task Get(Uri url)
    {
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        while (true)
        {
            using var response = await http.GetAsync(url);
        }
    }

    private static async Task CallGrpc(Uri url)
    {
        var client = OpenGrpc(url);
        while (true)
        {
            await client.PingAsync(PingFrame.Message);
        }
    }

    private static async Task CallWebSocket(Uri url, SemaphoreSlim connects, bool idle)
    {
        using var socket = new ClientWebSocket { Options = { Proxy = null } };
        await connects.WaitAsync();
        await socket.ConnectAsync(url, default);
        connects.Release();

        var (frame, reply) = (PingFrame.Encode(), new byte[256]);
        for (var id = PingFrame.FirstId; ; id++)
        {
            if (!idle || id == PingFrame.FirstId)
            {
                PingFrame.SetId(frame, id);
                await socket.SendAsync(frame.AsMemory(), WebSocketMessageType.Binary, endOfMessage: true, default);
            }

            await socket.ReceiveAsync(reply.AsMemory(), default);
        }
    }
}

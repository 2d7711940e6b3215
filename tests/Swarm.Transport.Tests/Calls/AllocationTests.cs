using System.Net.WebSockets;
using Grpc.Net.Client;

namespace Swarm.Transport.Tests.Calls;

/// <summary>Counts the whole process, so a server in it either allocates nothing or is taken off with a bare client's figure.</summary>
[NonParallelizable]
public sealed class AllocationTests
{
    private const int Calls = 100;
    private const int Rounds = 25;
    private static readonly Order Request = new();

    [Test]
    public async Task A_WebSocket_call_allocates_at_most_800_bytes()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address()) { IsRecording = false };
        _ = bot.Connection.Connect();
        var answering = Task.Run(async () => await AnswerAll(await peer.Upgrade()));

        Assert.That(await BytesPerCall(bot, () => bot.Client.UnaryAsync(Request).ResponseAsync), Is.LessThan(800));
        await bot.Connection.Disconnect();
        await answering.Soon();
    }

    [Test]
    public async Task A_native_call_allocates_less_than_a_bare_one()
    {
        await using var bot = new TestBot("grpc") { IsRecording = false };
        using var channel = GrpcChannel.ForAddress(
            $"http://{Backend.Address("grpc").Authority}", new() { HttpHandler = new SocketsHttpHandler { UseProxy = false } });
        var client = new Probe.ProbeClient(channel);

        var bare = await BytesPerCall(bot, () => client.UnaryAsync(Request).ResponseAsync);
        Assert.That(await BytesPerCall(bot, () => bot.Client.UnaryAsync(Request).ResponseAsync), Is.LessThan(bare));
    }

    [Test]
    public async Task A_REST_call_allocates_at_most_700_bytes_more_than_a_bare_one()
    {
        await using var bot = new TestBot("http") { IsRecording = false };
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var (http, address) = (bot.Http, Backend.Address("http"));

        var bare = await BytesPerCall(bot, () => client.GetAsync(address));
        Assert.That(await BytesPerCall(bot, () => http.GetAsync(address)) - bare, Is.LessThan(700));
    }

    // The least of many rounds, since warming up, the test runner and what earlier tests have left running only ever add.
    private static async Task<long> BytesPerCall(TestBot bot, Func<Task> call)
    {
        var least = long.MaxValue;
        for (var round = 0; round < Rounds; round++)
        {
            await bot.OnScheduler(async () =>
            {
                var before = GC.GetTotalAllocatedBytes(precise: true);
                for (var made = 0; made < Calls; made++)
                {
                    await call();
                }

                least = Math.Min(least, (GC.GetTotalAllocatedBytes(precise: true) - before) / Calls);
            });
        }

        await TestContext.Out.WriteLineAsync($"{least} bytes a call");
        return least;
    }

    private static async Task AnswerAll(WebSocket socket)
    {
        var frame = new byte[256];
        while ((await socket.ReceiveAsync(frame.AsMemory(), default)).MessageType != WebSocketMessageType.Close)
        {
            // Keeps the call id, and puts an empty payload and status behind it.
            var idBytes = frame[1] < 0x80 ? 2 : 3;
            "\"\0*\0"u8.CopyTo(frame.AsSpan(idBytes));
            await socket.SendAsync(frame.AsMemory(0, idBytes + 4), WebSocketMessageType.Binary, true, default);
        }

        // The bot waits only so long for this.
        await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }
}

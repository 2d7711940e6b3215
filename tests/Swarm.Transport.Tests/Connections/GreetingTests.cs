using System.Text;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Connections;

public sealed class GreetingTests
{
    private const string Unclaimed = "probing.Probe/Download (no subscriber)";

    [Test]
    public async Task A_push_right_behind_the_upgrade_reaches_the_first_stream([Values] bool connectsFirst, [Values(0, 60)] int latency)
    {
        using var peer = new ScriptedPeer();
        await using var bot = Bot(peer);
        bot.Network.Latency = TimeSpan.FromMilliseconds(latency);
        var upgrading = peer.Upgrade(after: Pushes(0, 2));
        if (connectsFirst)
        {
            await Converse(bot, upgrading);
        }

        var stream = bot.Client.Download(new()).ResponseStream;
        using var socket = await upgrading;
        await peer.Write(Pushes(2, 1));

        Assert.That(await Numbers(stream, 3), Is.EqualTo(new[] { 0, 1, 2 }));
        Assert.That(bot.Of(OperationKind.Push).Select(push => push.Operation.Name), Has.Exactly(3).EqualTo("probing.Answer"));
        socket.Abort();
    }

    [Test]
    public async Task A_greeting_that_the_server_closes_behind_arrives_on_a_slow_network()
    {
        using var peer = new ScriptedPeer();
        await using var bot = Bot(peer);
        bot.Network.Latency = TimeSpan.FromMilliseconds(60);
        var stream = bot.Client.Download(new()).ResponseStream;

        using var socket = await peer.Upgrade(after: Pushes(7, 1) + "\u0088\0");

        Assert.That(await Numbers(stream, 1), Is.EqualTo(new[] { 7 }));
        Assert.That((await stream.MoveNext().Failure()).StatusCode, Is.EqualTo(StatusCode.Unavailable));
    }

    [Test]
    public async Task The_first_256_pushes_are_kept_and_every_push_is_counted_once([Values] bool subscribes)
    {
        using var peer = new ScriptedPeer();
        await using var bot = Bot(peer);
        var upgrading = peer.Upgrade(after: Pushes(0, 300));
        await Converse(bot, upgrading);
        Assert.That(bot.Of(OperationKind.Push).Select(push => push.Operation.Name), Has.Exactly(44).EqualTo(Unclaimed));
        if (subscribes)
        {
            Assert.That(await Numbers(await bot.Subscribe(), 256), Is.EqualTo(Enumerable.Range(0, 256)));
        }

        var leaving = bot.Connection.Disconnect();
        (await upgrading).Abort();
        await leaving.Soon();

        Assert.That(bot.Of(OperationKind.Push), Has.Length.EqualTo(300));
        Assert.That(bot.Of(OperationKind.Push).Count(push => push.Operation.Name == Unclaimed), Is.EqualTo(subscribes ? 44 : 300));
    }

    [Test]
    public async Task A_push_after_the_bot_has_unsubscribed_is_not_kept()
    {
        using var peer = new ScriptedPeer();
        await using var bot = Bot(peer);
        var upgrading = peer.Upgrade();
        using (var first = bot.Client.Download(new()))
        {
            await first.ResponseHeadersAsync.Soon();
        }

        await peer.Write(Pushes(1, 1));
        await Converse(bot, upgrading);
        var stream = await bot.Subscribe();
        await peer.Write(Pushes(2, 1));

        Assert.That(await Numbers(stream, 1), Is.EqualTo(new[] { 2 }));
        (await upgrading).Abort();
    }

    private static TestBot Bot(ScriptedPeer peer) => new(peer.Address(), options => options.Codec = _ => new OpcodeCodec());

    /// <summary>One call and its reply, by which time the bot has read all that the server sent before.</summary>
    private static async Task Converse(TestBot bot, Task<System.Net.WebSockets.WebSocket> upgrading)
    {
        var call = bot.Call();
        var socket = await upgrading;
        await socket.ReceiveAsync(new byte[16], default).Soon();
        await socket.Send([OpcodeCodec.Call]);
        await call;
    }

    private static string Pushes(int first, int count) => string.Concat(Enumerable.Range(first, count)
        .Select(number => new Answer { Number = number }.ToByteArray())
        .Select(body => Encoding.Latin1.GetString([0x82, (byte)(body.Length + 1), OpcodeCodec.Push, .. body])));

    private static Task<List<int>> Numbers(IAsyncStreamReader<Answer> stream, int count) =>
        stream.ReadAllAsync().Take(count).Select(answer => answer.Number).ToListAsync().AsTask().Soon();
}

using System.Net.WebSockets;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Carriers;

/// <summary>Holds Swarm's permessage-deflate to the runtime's.</summary>
public sealed class DeflateTests
{
    private const string Agreed = "Sec-WebSocket-Extensions: permessage-deflate";

    [TestCase(true, "", 15, true)]
    [TestCase(false, "", 15, true)]
    [TestCase(true, "; server_no_context_takeover; client_no_context_takeover", 15, false)]
    [TestCase(true, "; server_max_window_bits=10; client_max_window_bits=10", 10, true)]
    public async Task Messages_that_refer_to_earlier_ones_come_back_whole(bool byOption, string parameters, int bits, bool remembers)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options =>
        {
            options.Compress = byOption;
            options.Headers[byOption ? "X-Other" : "Sec-WebSocket-Extensions"] = "permessage-deflate";
        });
        _ = bot.Connection.Connect();
        using var socket = await peer.Upgrade($"{Agreed}{parameters}\r\n", deflate: new()
        {
            ServerMaxWindowBits = bits,
            ClientMaxWindowBits = bits,
            ServerContextTakeover = remembers,
            ClientContextTakeover = remembers,
        });
        var random = new Random(7692);
        string[] words = [.. Enumerable.Range(0, 300).Select(_ => random.GetHexString(40))];

        foreach (var count in new[] { 0, 1, 20, 2000, 3, 700, 700, 1, 100 })
        {
            var text = string.Concat(random.GetItems(words, count));
            var call = bot.Call(new() { Text = text });
            var request = await socket.Next();
            await socket.Send(WireFrames.Reply(request.CallId, new() { Text = Order.Parser.ParseFrom(request.Payload).Text }));
            Assert.That((await call).Text, Is.EqualTo(text));
        }

        Assert.That(peer.Request, Has.One.StartsWith(Agreed));
        socket.Abort();
    }

    [TestCase(99_000, true)]
    [TestCase(100_000, false)]
    public async Task Bytes_are_those_of_the_wire_and_the_limit_applies_after_unpacking(int size, bool fits)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => (options.Compress, options.MaxFrameBytes) = (true, 100_000));
        var body = ByteString.CopyFrom(new byte[size]);
        var call = bot.Call(new() { Body = body });
        using var socket = await peer.Upgrade($"{Agreed}\r\n", deflate: new());
        var reply = WireFrames.Reply((await socket.Next()).CallId, new() { Body = body }).ToByteArray();

        await socket.SendAsync(reply.AsMemory(0, 500), WebSocketMessageType.Binary, false, default);
        await socket.SendAsync(reply.AsMemory(500), WebSocketMessageType.Binary, true, default);

        if (fits)
        {
            Assert.That((await call).Body, Is.EqualTo(body));
            Assert.That(new[] { bot.Calls[0].BytesSent, bot.Calls[0].BytesReceived }, Is.All.InRange(50, 2000));
        }
        else
        {
            Assert.That((await call.Failure()).Message, Does.EndWith("larger than the limit of 100000 bytes (MaxFrameBytes)"));
        }

        socket.Abort();
    }

    [TestCase("\u00C2\u0002\u00FF\u00FF", "its compressed data is corrupt")]
    [TestCase("\u00C9\0", "it is compressed, but begins no message")]
    public async Task A_bad_compressed_frame_is_named(string bytes, string cause)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Compress = true);
        var call = bot.Call();

        using var socket = await peer.Upgrade($"{Agreed}\r\n", bytes);

        Assert.That((await call.Failure()).Message, Does.EndWith(cause));
    }
}

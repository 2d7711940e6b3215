using System.Net.WebSockets;
using System.Text;
using CsCheck;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Carriers;

/// <summary>Holds Swarm's side of RFC 6455 to the runtime's.</summary>
public sealed class WebSocketTests
{
    [Test]
    public async Task Messages_of_every_length_around_the_formats_steps_come_back_whole([Values("ws", "wss")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        var letters = string.Concat(Enumerable.Range(0, 66_000).Select(index => (char)('a' + (index % 23))));

        foreach (var lengths in Enumerable.Range(1, 420).Concat(Enumerable.Range(65_490, 50)).Chunk(50))
        {
            var answers = await Task.WhenAll(lengths.Select(length => bot.Call(new() { Text = letters[..length] })));
            Assert.That(answers.Select(answer => answer.Text).SequenceEqual(lengths.Select(length => letters[..length])), Is.True);
        }
    }

    [Test]
    public async Task A_ping_between_fragments_is_answered_with_its_payload()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var call = bot.Call();
        using var socket = await peer.Upgrade();
        await socket.Next();
        var reply = Encoding.Latin1.GetString(WireFrames.Reply(1).ToByteArray());

        await peer.Write($"\x02\x02{reply[..2]}\x89\x01!\x80\x04{reply[2..]}");
        await call;

        var pong = new byte[7];
        await peer.Stream.ReadExactlyAsync(pong).AsTask().Soon();
        Assert.That(new[] { pong[0], pong[1], pong[6] ^ pong[2] }, Is.EqualTo(new[] { 0x8A, 0x81, '!' }));
    }

    [Test]
    public async Task A_peer_that_answers_pings_stays_connected_and_gets_a_normal_close()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.KeepAliveInterval = TimeSpan.FromMilliseconds(1));
        var connected = bot.Connection.Connect();
        using var socket = await peer.Upgrade();
        await connected.Soon();

        var ping = new byte[6];
        await peer.Stream.ReadExactlyAsync(ping).AsTask().Soon();
        await peer.Write("\x8A\x00");
        var disconnected = bot.Connection.Disconnect();

        Assert.That((ping[0], await socket.Next()), Is.EqualTo(((byte)0x89, (Wire.Envelope)null)));
        Assert.That(socket.CloseStatus, Is.EqualTo(WebSocketCloseStatus.NormalClosure));
        socket.Abort();
        await disconnected.Soon();
    }

    [Test]
    public async Task Random_bytes_after_the_upgrade_end_the_call_with_a_status()
    {
        await using var bot = new TestBot("ws");
        var random = new PCG(1, 6455);
        for (var round = 0; round < 60; round++)
        {
            using var peer = new ScriptedPeer();
            var call = new Probe.ProbeClient(bot.Connection.To(peer.Address(rest: $"/{round}"))).UnaryAsync(new()).ResponseAsync;
            byte[] noise = [round % 2 == 0 ? (byte)0x02 : (byte)0x82, .. Gen.Byte[0, 130].Array[0, 200].Generate(random, null, out _)];

            (await peer.Upgrade(after: Encoding.Latin1.GetString(noise))).Abort();

            Assert.That((await call.Failure()).StatusCode, Is.EqualTo(StatusCode.Unavailable));
        }
    }

    [Test]
    public async Task Pings_follow_the_interval_and_not_the_timeout()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options =>
            (options.KeepAliveInterval, options.KeepAliveTimeout) = (TimeSpan.FromMilliseconds(20), TimeSpan.FromHours(1)));
        _ = bot.Connection.Connect();
        using var socket = await peer.Upgrade();

        var ping = new byte[6];
        for (var round = 0; round < 3; round++)
        {
            await peer.Stream.ReadExactlyAsync(ping).AsTask().Soon();
            Assert.That(ping[0], Is.EqualTo(0x89));
            await peer.Write("\x8A\x00");
        }

        socket.Abort();
    }

    [Test]
    public async Task Credit_beside_a_payload_is_granted()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        using var call = bot.Client.Converse();
        using var socket = await peer.Upgrade();
        var id = (await socket.Next()).CallId;
        var blocked = call.RequestStream.WriteAsync(new() { Text = new string('x', 300_000) });
        await socket.Next();
        Assert.That(blocked.IsCompleted, Is.False);

        await socket.Send(new Wire.Envelope { CallId = id, Payload = ByteString.Empty, Credit = 300_000 });

        await blocked.Soon();
        Assert.That(await call.ResponseStream.MoveNext().Soon(), Is.True);
        socket.Abort();
    }
}

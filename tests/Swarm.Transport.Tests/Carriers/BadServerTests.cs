using System.Net.WebSockets;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Carriers;

public sealed class BadServerTests
{
    [Test]
    public async Task A_256_kB_push_in_1_kB_fragments_is_one_message_with_the_same_bytes()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var stream = bot.Client.Download(new()).ResponseStream;
        using var socket = await peer.Upgrade();
        var push = new Answer { Body = ByteString.CopyFrom([.. Enumerable.Range(0, 256_000).Select(index => (byte)(index % 251))]) };

        var pieces = WireFrames.Reply((await socket.Next()).CallId, push).ToByteArray().Chunk(1000).ToArray();
        foreach (var piece in pieces)
        {
            await socket.SendAsync(piece, WebSocketMessageType.Binary, piece == pieces[^1], default);
        }

        Assert.That(await stream.ReadAll(), Is.EqualTo(new[] { push }));
    }

    [Test]
    public async Task A_TCP_frame_that_arrives_byte_by_byte_is_put_together()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("tcp", ""));
        var call = bot.Call();
        var stream = await peer.Accept();
        var frame = WireFrames.Reply(1, new() { Text = "whole" }).ToByteArray();

        foreach (var value in (byte[])[0, 0, 0, (byte)frame.Length, .. frame])
        {
            stream.WriteByte(value);
            await Task.Yield();
        }

        Assert.That((await call).Text, Is.EqualTo("whole"));
    }

    [Test]
    public async Task A_server_that_upgrades_sends_50_pings_and_drops_fails_the_call_and_hangs_nothing()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var call = bot.Call();

        (await peer.Upgrade(after: string.Concat(Enumerable.Repeat("\x89\0", 50)))).Abort();

        Assert.That((await call.Failure()).StatusCode, Is.EqualTo(StatusCode.Unavailable));
    }

    [Test]
    public async Task A_reply_never_overtakes_an_earlier_push()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var pushesSeen = new List<int>();
        var playing = bot.OnScheduler(async () =>
        {
            var pushes = 0;
            _ = Count(bot.Client.Download(new()).ResponseStream, () => pushes++);
            for (var round = 0; round < 200; round++)
            {
                await bot.Client.UnaryAsync(new());
                pushesSeen.Add(pushes);
            }
        });

        using var socket = await peer.Upgrade();
        var subscription = (await socket.Next()).CallId;
        for (var round = 0; round < 200; round++)
        {
            var call = (await socket.Next()).CallId;
            await socket.Send(new Wire.Envelope { CallId = subscription, Payload = ByteString.Empty });
            await socket.Send(WireFrames.Reply(call));
        }

        await playing;
        Assert.That(pushesSeen, Is.EqualTo(Enumerable.Range(1, 200)));
    }

    [TestCase("\x82\x02\x08\xFF", "the server sent a malformed frame: it is not a protobuf envelope")]
    [TestCase("\xC2\x00", "the server sent a malformed WebSocket frame: it uses an extension that was not agreed")]
    [TestCase("\x82\x80", "the server sent a malformed WebSocket frame: it is masked")]
    [TestCase("\x83\x00", "the server sent a malformed WebSocket frame: its opcode is 3")]
    [TestCase("\x09\x00", "the server sent a malformed WebSocket frame: a control frame is fragmented or too long")]
    [TestCase("\x80\x00", "the server sent a malformed WebSocket frame: it continues no message")]
    [TestCase("\x02\x00\x82\x00", "the server sent a malformed WebSocket frame: it interrupts a fragmented message")]
    [TestCase("\x02\u0006123456\x80\u0005", "a frame is larger than the limit of 10 bytes (MaxFrameBytes)")]
    [TestCase("\x82\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", "a frame is larger than the limit of 10 bytes (MaxFrameBytes)")]
    [TestCase("\x88\x00", "the peer closed the connection with code 1005")]
    [TestCase("\x82\x00", "the server sent a malformed frame: it has no call id")]
    [TestCase("\x82\x02\x08\x63", "the server sent a frame for the unknown call id 99")]
    [TestCase("\x88\x08\x0F\xA1kicked", "the peer closed the connection with code 4001, \"kicked\"")]
    [TestCase("\x82\u000B01234567890", "a frame is larger than the limit of 10 bytes (MaxFrameBytes)")]
    public async Task A_bad_frame_fails_the_calls_with_its_cause(string bytes, string cause)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.MaxFrameBytes = 10);
        var call = bot.Call();
        using var socket = await peer.Upgrade();
        await socket.Next();

        await peer.Write(bytes);

        Assert.That((await call.Failure()).Status.Detail, Is.EqualTo($"Lost the connection to {peer.Address()}: {cause}"));
    }

    [Test]
    public async Task A_reply_that_does_not_parse_fails_only_its_call_and_a_late_one_is_ignored()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        Task<Answer>[] calls = [bot.Call(), bot.Call()];
        using var socket = await peer.Upgrade();

        await socket.Send(new Wire.Envelope { CallId = 1, Payload = ByteString.CopyFrom(0xFF), Status = new() });
        await socket.Send(WireFrames.Reply(1));
        await socket.Send(WireFrames.Reply(2, new() { Text = "fine" }));

        Assert.That((await calls[0].Failure()).Message, Does.Contain("Internal: The server's message is malformed"));
        Assert.That((await calls[1]).Text, Is.EqualTo("fine"));
    }

    [Test]
    public async Task A_server_that_ignores_the_window_loses_the_stream()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var stream = bot.Client.Download(new()).ResponseStream;
        using var socket = await peer.Upgrade();
        await socket.Next();

        var push = new Wire.Envelope { CallId = 1, Payload = new Answer { Text = new('x', 300_000) }.ToByteString() };
        await socket.Send(push);
        await socket.Send(push);

        Assert.That((await socket.Next()).Status.Code, Is.EqualTo((int)StatusCode.Cancelled));
        Assert.That((await stream.ReadAll().Failure()).StatusCode, Is.EqualTo(StatusCode.ResourceExhausted));
    }

    [Test]
    public async Task Truncated_reordered_and_random_frames_end_every_call_and_harm_no_other_bot()
    {
        await using var bystander = new TestBot("ws");
        await bystander.Call();
        foreach (var frames in Mangling.Samples(
            new Wire.Envelope { CallId = 2, Headers = { new Wire.Header { Key = "a" } } },
            new Wire.Envelope { CallId = 2, Payload = new Answer { Text = "push" }.ToByteString() },
            new Wire.Envelope { CallId = 3, Credit = int.MaxValue },
            WireFrames.Reply(1),
            WireFrames.Reply(2),
            WireFrames.Reply(3)))
        {
            using var peer = new ScriptedPeer();
            await using var bot = bystander.Sibling();
            var client = new Probe.ProbeClient(bot.Connection.To(peer.Address()));
            Task[] calls =
                [client.UnaryAsync(new()).ResponseAsync, client.Download(new()).ResponseStream.ReadAll(), client.Upload().ResponseAsync];
            using (var socket = await peer.Upgrade())
            {
                await Mangling.SendUntilCut(socket, frames);
            }

            await Task.WhenAll(calls).Soon().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            Assert.That(calls.Select(call => call.IsCompletedSuccessfully || call.Exception?.InnerException is RpcException), Is.All.True);
            Assert.That(bot.Calls.Count(call => call.Outcome != Outcome.Broke), Is.EqualTo(3));
        }

        await bystander.Call();
    }

    private static async Task Count(IAsyncStreamReader<Answer> stream, Action count)
    {
        while (await stream.MoveNext())
        {
            count();
        }
    }
}

using System.Buffers;
using System.Net.WebSockets;

namespace Swarm.Transport.Tests.Messages;

public sealed class StreamMessageTests
{
    [Test]
    public async Task A_codec_may_frame_TCP_in_its_own_way()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("tcp", ""), options => options.MaxFrameBytes = 1024);
        var room = await bot.Connection.Open(new LineCodec()).Soon();
        using var reader = new StreamReader(await peer.Accept());
        var listener = new Listener(room);
        await peer.Write("one\nping\nthr");
        Assert.That(await reader.ReadLineAsync().Soon(), Is.EqualTo("pong"));
        await peer.Write("ee\n" + new string('x', 2000));
        await Waiting.Until(() => listener.IsComplete);

        Assert.That(listener.Heard, Is.EqualTo(["one", "ping", "three"]));
        Assert.That(bot.Disconnects.Single().Message, Does.Contain("MaxFrameBytes"));
    }

    [Test]
    public async Task Messages_travel_compressed_in_both_directions_and_count_as_on_the_wire()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Compress = true);
        var opening = bot.Connection.Open(new WordCodec());
        using var socket = await peer.Upgrade("Sec-WebSocket-Extensions: permessage-deflate\r\n", deflate: new());
        var room = await opening.Soon();
        var (text, buffer) = ("say " + new string('x', 5000), new byte[10_000]);
        for (var round = 0; round < 3; round++)
        {
            var answer = room.Request(text, _ => true);
            var (length, isWhole) = (0, false);
            while (!isWhole)
            {
                var part = await socket.ReceiveAsync(buffer.AsMemory(length), default).AsTask().Soon();
                (length, isWhole) = (length + part.Count, part.EndOfMessage);
            }

            await socket.SendAsync(buffer.AsMemory(0, length), WebSocketMessageType.Binary, endOfMessage: true, default);
            Assert.That(await answer.Soon(), Is.EqualTo(text));
        }

        socket.Abort();
        Assert.That(bot.Calls.SelectMany(call => new[] { call.BytesSent, call.BytesReceived }), Has.Exactly(6).InRange(1, 200));
    }

    [Test]
    public async Task A_sender_waits_for_a_server_that_does_not_read_and_then_times_out()
    {
        using var peer = new WordPeer("tcp");
        await using var bot = new TestBot(peer.Address, options => options.CallTimeout = TimeSpan.FromMilliseconds(100));
        var room = await peer.Accept(bot);
        var message = "blob " + new string('x', 100_000);

        var error = await Assert.ThrowsAsync<TimeoutException>(async () =>
        {
            for (var sent = 0; sent < 1000; sent++)
            {
                await room.Send(message);
            }
        });
        peer.Dispose();

        Assert.That(error.Message, Does.Contain("did not read"));
    }

    [TestCase("ws")]
    [TestCase("grpc")]
    public async Task A_write_on_a_gRPC_stream_is_a_send_that_can_be_held_by_its_type(string scheme)
    {
        await using var bot = new TestBot(scheme);
        using var hold = bot.Network.HoldNextRequest("probing.Order");
        using var call = bot.Client.Upload();
        await call.RequestStream.WriteAsync(new Order());
        await call.RequestStream.CompleteAsync();
        await hold.Reached;
        Assert.That(call.ResponseAsync.IsCompleted, Is.False);
        hold.Release();
        await call.ResponseAsync.Soon();

        Assert.That(
            bot.Of(OperationKind.Send).Select(send => (send.Operation.Name, send.Outcome)), Is.EqualTo([("probing.Order", Outcome.Ok)]));
    }

    private sealed class LineCodec : WordCodec, IStreamFraming
    {
        public int MeasureFrame(ReadOnlySpan<byte> unread) => unread.IndexOf((byte)'\n') + 1;

        public override void Encode(string message, IBufferWriter<byte> output) => base.Encode(message + "\n", output);

        public override string Decode(ReadOnlyMemory<byte> frame) => base.Decode(frame[..^1]);
    }
}

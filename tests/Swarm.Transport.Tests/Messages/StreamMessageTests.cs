using System.Buffers;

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

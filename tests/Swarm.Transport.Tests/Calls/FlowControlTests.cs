using Google.Protobuf;

namespace Swarm.Transport.Tests.Calls;

[TestFixture("ws")]
[TestFixture("tcp")]
[TestFixture("memory")]
[TestFixture("grpc")]
public sealed class FlowControlTests(string scheme)
{
    [Test]
    public async Task A_stream_that_nobody_reads_stops_at_its_window_blocks_no_call_and_goes_on_when_read()
    {
        await using var bot = new TestBot(scheme);
        using var flood = bot.Client.Download(new() { Act = Act.Flood });
        await Waiting.Until(() => bot.Of(OperationKind.Push).Length >= 16);
        for (var call = 0; call < 20; call++)
        {
            await bot.Call();
        }

        Assert.That(bot.Of(OperationKind.Push), Has.Length.EqualTo(16), "256 KiB, in messages of 16 KiB");
        var read = await flood.ResponseStream.ReadAllAsync().Take(100).ToListAsync().AsTask().Soon();
        Assert.That(read.Select(answer => answer.Number), Is.EqualTo(Enumerable.Range(0, 100)));
    }

    [Test]
    public async Task Writes_wait_for_a_handler_that_does_not_read_and_none_is_lost()
    {
        await using var bot = new TestBot(scheme);
        var pause = new Order { Act = Act.Pause };
        var handler = ProbeService.RecordOf(pause);
        using var upload = bot.Client.Upload();
        await upload.RequestStream.WriteAsync(pause);
        await handler.Entered.Task.Soon();

        var written = 0;
        var writing = Task.Run(async () =>
        {
            for (; written < 64; written++)
            {
                await upload.RequestStream.WriteAsync(new() { Body = ByteString.CopyFrom(new byte[64 << 10]) });
            }

            await upload.RequestStream.CompleteAsync();
        });
        await Waiting.Until(() => written >= 3);
        await bot.Call();
        Assert.That(written, Is.LessThan(32));

        handler.Resume.SetResult();
        await writing.Soon();
        Assert.That((await upload.ResponseAsync.Soon()).Number, Is.EqualTo(64 * (64 << 10)));
    }

    [Test]
    public async Task More_than_100_streams_do_not_make_a_call_queue()
    {
        await using var bot = new TestBot(scheme);
        await bot.Call();
        await Task.WhenAll(Enumerable.Range(0, 120).Select(_ => bot.Subscribe()));

        Assert.That((await bot.Call(new() { Text = "through" })).Text, Is.EqualTo("through"));
    }
}

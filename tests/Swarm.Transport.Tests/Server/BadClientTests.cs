using System.Net.WebSockets;
using Google.Protobuf;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Transport.Carriers;

namespace Swarm.Transport.Tests.Server;

public sealed class BadClientTests
{
    [Test]
    public async Task A_frame_over_the_limit_closes_with_1009()
    {
        using var socket = await WireFrames.ConnectToBackend();
        await socket.Send(new byte[Backend.MaxFrameBytes + 1]);

        Assert.That((await socket.Next(), socket.CloseStatus), Is.EqualTo(((Wire.Envelope)null, WebSocketCloseStatus.MessageTooBig)));
    }

    [Test]
    public async Task A_call_over_the_limit_is_refused_and_the_others_stay()
    {
        await using var bot = new TestBot("ws");
        await Task.WhenAll(Enumerable.Range(0, Backend.MaxOpenCalls).Select(_ => bot.Subscribe()));

        Assert.That((await bot.Call().Failure()).StatusCode, Is.EqualTo(StatusCode.ResourceExhausted));
        Assert.That(bot.Connection.IsConnected, Is.True);
    }

    [Test]
    public async Task The_server_ends_a_call_at_its_deadline_by_itself()
    {
        using var socket = await WireFrames.ConnectToBackend();
        var order = new Order { Act = Act.Stay };
        var handler = ProbeService.RecordOf(order);
        var start = WireFrames.Start(1, "Unary", order);
        start.TimeoutMs = 1;

        await socket.Send(start);

        Assert.That((await socket.Next()).Status.Code, Is.EqualTo((int)StatusCode.DeadlineExceeded));
        await handler.Cancelled.Task.Soon();
    }

    [Test]
    public async Task A_client_that_ignores_the_window_loses_the_call()
    {
        using var socket = await WireFrames.ConnectToBackend();
        var large = new Wire.Envelope { CallId = 1, Payload = new Order { Text = new('x', 300_000) }.ToByteString() };

        await socket.Send(WireFrames.Start(1, "Upload", new() { Act = Act.Stay }));
        await socket.Send(large);
        await socket.Send(large);

        Assert.That((await socket.Next()).Status.Code, Is.EqualTo((int)StatusCode.ResourceExhausted));
    }

    [Test]
    public async Task A_client_that_never_reads_loses_its_connection()
    {
        await using var services = new ServiceCollection().AddLogging().AddAuthorization()
            .AddSwarmServer(options => options.AddService<ProbeService>().MaxUnsentBytes = 10_000)
            .BuildServiceProvider();
        using var listener = services.ListenInMemory("unread");
        using var client = MemoryCarrier.Connect("unread", 1000);

        var flooding = Task.Run(async () =>
        {
            for (var call = 1; call < 10_000; call++)
            {
                await client.Send(WireFrames.Start(call, "Missing", new()).ToByteArray(), asText: false);
            }
        });

        await Assert.ThrowsAsync<System.Threading.Channels.ChannelClosedException>(flooding.Soon);
    }

    [Test]
    public void A_service_with_Authorize_is_not_served_where_nothing_would_enforce_it()
    {
        using var services = new ServiceCollection().AddLogging().AddSwarmServer(options => options.AddService<ProbeService>())
            .BuildServiceProvider();

        Assert.That(() => services.ListenInMemory("unguarded"), Throws.InvalidOperationException.With.Message.Contain("AddAuthorization"));
    }

    [Test]
    public async Task Truncated_reordered_and_random_frames_hang_nothing_and_harm_no_other_connection()
    {
        await using var bystander = new TestBot("ws");
        var read = (await bystander.Subscribe()).MoveNext();

        foreach (var frames in Mangling.Samples(
            WireFrames.Start(1, "Unary", new() { Text = "hello" }),
            WireFrames.Start(2, "Converse", new() { Sizes = { 5 } }),
            WireFrames.Start(3, "Download", new() { Act = Act.Stay }),
            new Wire.Envelope { CallId = 2, Payload = ByteString.Empty, EndOfRequests = true },
            new Wire.Envelope { CallId = 3, Credit = int.MaxValue, TimeoutMs = long.MaxValue },
            new Wire.Envelope { CallId = 3, Status = new() { Code = 1 } }))
        {
            using var socket = await WireFrames.ConnectToBackend();
            await Mangling.SendUntilCut(socket, frames);
        }

        Assert.That((await bystander.Call(new() { Text = "unharmed" })).Text, Is.EqualTo("unharmed"));
        Assert.That(read.IsCompleted, Is.False);
    }
}

using System.Net.WebSockets;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Connections;

public sealed class DisconnectTests
{
    [Test]
    public async Task Messages_written_before_Disconnect_reach_the_handler(
        [Values("ws", "tcps", "memory", "grpc")] string scheme, [Values(0, 80)] int latency, [Values] bool connectsFirst)
    {
        await using var bot = new TestBot(scheme);
        bot.Network.Latency = TimeSpan.FromMilliseconds(latency);
        await (connectsFirst ? bot.Connection.Connect().Soon() : Task.CompletedTask);
        var order = new Order { Sizes = { 1 } };
        var handler = ProbeService.RecordOf(order);
        using var call = bot.Client.Converse();
        for (var count = 0; count < 10; count++)
        {
            await call.RequestStream.WriteAsync(order);
        }

        await bot.Connection.Disconnect().Soon();

        await Waiting.Until(() => handler.Read == 10);
        Assert.That(bot.Disconnects.Single(), Is.Null);
    }

    [Test]
    public async Task Messages_on_a_native_stream_are_sent_ahead_of_its_disposal_or_the_bots_end(
        [Values] bool disposes, [Values] bool shares, [Values(0, 80)] int latency)
    {
        var bot = new TestBot("grpc", options => options.ShareGrpcConnections = shares);
        await bot.Call();
        bot.Network.Latency = TimeSpan.FromMilliseconds(latency);
        var order = new Order { Body = ByteString.CopyFrom(new byte[20_000]) };
        var handler = ProbeService.RecordOf(order);
        var call = bot.Client.Converse();
        for (var count = 0; count < 10; count++)
        {
            await call.RequestStream.WriteAsync(order);
        }

        if (disposes)
        {
            call.Dispose();
        }

        await bot.DisposeAsync();

        await Assert.ThatAsync(() => Waiting.Until(() => handler.Read == 10), Throws.Nothing);
    }

    [TestCase("ws", false)]
    [TestCase("grpc", false)]
    [TestCase("grpc", true)]
    public async Task Messages_that_wait_for_the_connect_outlive_their_call_and_their_bot(string scheme, bool disposes)
    {
        var bot = new TestBot(scheme);
        bot.Network.Latency = TimeSpan.FromMilliseconds(80);
        var order = new Order();
        var handler = ProbeService.RecordOf(order);
        var call = bot.Client.Converse();
        await call.RequestStream.WriteAsync(order);

        if (disposes)
        {
            call.Dispose();
        }

        await bot.DisposeAsync();

        await Assert.ThatAsync(() => Waiting.Until(() => handler.Read == 1), Throws.Nothing);
    }

    [Test]
    public async Task A_handler_that_is_behind_still_reads_all_that_a_bot_wrote_before_its_end()
    {
        var bot = new TestBot("ws");
        var order = new Order { Act = Act.Pause };
        var handler = ProbeService.RecordOf(order);
        var call = bot.Client.Converse();
        await call.RequestStream.WriteAsync(order);
        await call.RequestStream.WriteAsync(order);
        await handler.Entered.Task.Soon();

        await bot.DisposeAsync();
        handler.Resume.SetResult();

        await Assert.ThatAsync(() => Waiting.Until(() => handler.Read == 2), Throws.Nothing);
    }

    [Test]
    public async Task Disconnect_waits_for_a_native_handler_that_is_behind_with_its_reading()
    {
        await using var bot = new TestBot("grpc");
        var order = new Order { Act = Act.Pause };
        var handler = ProbeService.RecordOf(order);
        using var call = bot.Client.Converse();
        for (var count = 0; count < 10; count++)
        {
            await call.RequestStream.WriteAsync(order);
        }

        await handler.Entered.Task.Soon();
        var leaving = bot.Connection.Disconnect();
        await Task.WhenAny(leaving, Task.Delay(500));
        handler.Resume.SetResult();
        await leaving.Soon();

        Assert.That(handler.Read, Is.EqualTo(10));
    }

    [Test]
    public async Task Messages_in_a_slow_network_are_delivered_when_the_bot_ends()
    {
        using var peer = new ScriptedPeer();
        var bot = new TestBot(peer.Address());
        var connected = bot.Connection.Connect();
        using var socket = await peer.Upgrade();
        await connected.Soon();
        bot.Network.Latency = TimeSpan.FromHours(1);
        await bot.Client.Converse().RequestStream.WriteAsync(new() { Text = "last words" });

        var ending = bot.DisposeAsync();
        await socket.Next();

        Assert.That(Order.Parser.ParseFrom((await socket.Next()).Payload).Text, Is.EqualTo("last words"));
        socket.Abort();
        await ending;
    }

    [Test]
    public async Task The_close_frame_follows_messages_that_still_wait_for_the_socket()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var connected = bot.Connection.Connect();
        using var socket = await peer.Upgrade();
        await connected.Soon();
        var order = new Order { Body = ByteString.CopyFrom(new byte[200_000]) };
        for (var count = 0; count < 60; count++)
        {
            await bot.Client.Upload().RequestStream.WriteAsync(order);
        }

        var leaving = bot.Connection.Disconnect();
        var messages = 0;
        while (await socket.Next() is { } frame)
        {
            messages += frame.HasPayload ? 1 : 0;
        }

        Assert.That((messages, socket.CloseStatus), Is.EqualTo((60, (WebSocketCloseStatus?)WebSocketCloseStatus.NormalClosure)));
        socket.Abort();
        await leaving.Soon();
    }

    [Test]
    public async Task Disconnect_ends_the_stream_and_a_drop_resets_it([Values] bool drops)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("tcp", ""));
        await bot.Connection.Connect().Soon();
        var read = (await peer.Accept()).ReadAsync(new byte[1]).AsTask();

        (drops ? bot.Network.Drop : (Action)(() => bot.Connection.Disconnect()))();

        await Assert.ThatAsync(() => read.Soon(), drops ? Throws.InstanceOf<IOException>() : Is.Zero);
    }

    [Test]
    public async Task Streams_on_a_shared_socket_end_with_their_bots_connection([Values] bool drops)
    {
        await using var bot = new TestBot("grpc", options => options.ShareGrpcConnections = true);
        var order = new Order { Act = Act.Stay };
        var handler = ProbeService.RecordOf(order);
        await bot.Client.Download(order).ResponseHeadersAsync.Soon();

        (drops ? bot.Network.Drop : (Action)(() => bot.Connection.Disconnect()))();

        await Assert.ThatAsync(() => handler.Cancelled.Task.Soon(), Throws.Nothing);
    }

    [Test]
    public async Task A_request_that_is_held_does_not_hold_Disconnect_for_ever()
    {
        await using var bot = new TestBot("ws");
        using var hold = bot.Network.HoldNextRequest();
        var call = bot.Call();
        await hold.Reached.Soon();

        await bot.Connection.Disconnect().Soon();

        Assert.That((await call.Failure()).StatusCode, Is.EqualTo(StatusCode.Cancelled));
    }
}

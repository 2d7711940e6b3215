using System.Net.WebSockets;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Codecs;

public sealed class CustomCodecTests
{
    [Test]
    public async Task An_envelope_of_opcodes_with_no_call_ids_carries_calls_and_unasked_pushes()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Codec = _ => new OpcodeCodec());
        var calls = new[] { bot.Call(), bot.Call() };
        using var socket = await peer.Upgrade();

        await socket.Send([OpcodeCodec.Call, .. new Answer { Text = "first" }.ToByteArray()]);
        await calls[0];
        var stream = await bot.Subscribe();
        await socket.Send([OpcodeCodec.Heartbeat]);
        await socket.Send([OpcodeCodec.Push, .. new Answer { Text = "pushed" }.ToByteArray()]);
        await socket.Send([OpcodeCodec.Call, .. new Answer { Text = "second" }.ToByteArray()]);
        await stream.MoveNext().Soon();

        Assert.That(
            (await Task.WhenAll(calls)).Append(stream.Current).Select(got => got.Text), Is.EqualTo(new[] { "first", "second", "pushed" }));
        Assert.That(bot.Of(OperationKind.Push).Single().Operation.Name, Is.EqualTo("probing.Answer.text"));
        await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default);
    }

    [Test]
    public async Task A_call_that_the_codec_cannot_encode_fails_alone()
    {
        await using var bot = new TestBot("ws", options => options.Codec = _ => new OpcodeCodec());

        var error = await bot.Client.GuardedAsync(new()).ResponseAsync.Failure();

        Assert.That(error.Message, Does.EndWith("The codec cannot encode it: Guarded has no opcode."));
        Assert.That(bot.Connection.IsConnected, Is.True);
    }

    [Test]
    public async Task A_carrier_of_ones_own_is_picked_by_its_scheme()
    {
        await using var bot = new TestBot(new Uri("pigeon://probe"), options => options.Carriers["pigeon"] =
            (address, _) => Task.FromResult(Transport.Carriers.MemoryCarrier.Connect(address.Host, 1000)));

        Assert.That((await bot.Call(new() { Text = "coo" })).Text, Is.EqualTo("coo"));
    }
}

using System.Net.Sockets;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Messages;

public sealed class DatagramTests
{
    [Test]
    public async Task Each_bot_has_a_port_of_its_own()
    {
        using var peer = new WordPeer("udp");
        await using var first = new TestBot(peer.Address);
        await using var second = first.Sibling();
        await peer.Accept(first, new OneWayCodec());
        var firstPort = peer.Client.Port;
        await peer.Accept(second, new OneWayCodec());

        Assert.That(peer.Client.Port, Is.Not.EqualTo(firstPort));
    }

    [Test]
    public async Task A_closed_port_fails_a_request_at_once()
    {
        using var closed = new ClosedUdpPort();
        await using var bot = new TestBot(closed.Address);
        var room = await bot.Connection.Open(new WordCodec());

        var error = await Assert.ThrowsAsync<IOException>(() => room.Request("ask", _ => true).Soon());
        Assert.That(error.Message, Does.Contain("nothing listens on that UDP port"));
    }

    [Test]
    public async Task A_closed_port_fails_a_bot_that_only_sends_and_leaves()
    {
        using var closed = new ClosedUdpPort();
        var bot = new TestBot(closed.Address);
        await (await bot.Connection.Open(new OneWayCodec())).Send("report");
        await bot.DisposeAsync();

        Assert.That(bot.Failures.Single().Message, Does.Contain("nothing listens on that UDP port"));
    }

    [TestCase(true)]
    [TestCase(false)]
    public async Task A_server_that_stays_silent_is_a_failure_unless_the_codec_expects_that(bool expectsMessages)
    {
        using var peer = new WordPeer("udp");
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(peer.Address, time: time);
        var room = await peer.Accept(bot, expectsMessages ? new WordCodec() : new OneWayCodec());
        var closing = room.Close();
        await Waiting.Until(() => closing.IsCompleted, () => time.Advance(TimeSpan.FromSeconds(1)));
        await closing;

        Assert.That(
            bot.Failures.Count(failure => failure.Message.Contains("no datagram came back", StringComparison.Ordinal)),
            Is.EqualTo(expectsMessages ? 1 : 0));
    }

    [Test]
    public async Task A_message_that_fits_no_datagram_fails_alone()
    {
        using var peer = new WordPeer("udp");
        await using var bot = new TestBot(peer.Address);
        var room = await peer.Accept(bot, new OneWayCodec());
        var longest = "blob " + new string('x', 9000);

        var error = await Assert.ThrowsAsync<IOException>(() => room.Send("blob " + new string('x', 70_000)));
        await peer.Say(longest);
        await new Listener(room).Until(longest);
        Assert.That(error.Message, Does.Contain("a datagram holds 65507"));
    }

    [Test]
    public async Task A_black_hole_discards()
    {
        using var peer = new WordPeer("udp");
        await using var bot = new TestBot(peer.Address);
        var room = await peer.Accept(bot, new OneWayCodec());
        bot.Network.BlackHole();
        await room.Send("lost");
        bot.Network.Restore();
        await room.Send("found");

        Assert.That(await peer.Hear(), Is.EqualTo("found"));
    }

    [Test]
    public async Task A_relay_passes_a_librarys_datagrams_through_the_bots_faults()
    {
        using var peer = new WordPeer("udp");
        await using var bot = new TestBot(peer.Address);
        var relay = await bot.Connection.Relay(peer.Address);
        using var library = new UdpClient(relay.Host, relay.Port);
        bot.Network.Duplicates = 1;
        await library.SendAsync("twice"u8.ToArray());
        Assert.That((await peer.Hear(), await peer.Hear()), Is.EqualTo(("twice", "twice")));

        bot.Network.Duplicates = 0;
        await peer.Say("back");
        Assert.That((await library.ReceiveAsync().Soon()).Buffer, Is.EqualTo("back"u8.ToArray()));

        bot.Network.Drop();
        await library.SendAsync("again"u8.ToArray());
        Assert.That((await peer.Hear(), bot.Of(OperationKind.Connect).Length, bot.Failures.Count), Is.EqualTo(("again", 2, 0)));
    }

    [Test]
    public async Task Opening_takes_no_round_trip()
    {
        using var closed = new ClosedUdpPort();
        await using var bot = new TestBot(closed.Address);
        bot.Network.Latency = TimeSpan.FromHours(1);

        Assert.That((await bot.Connection.Open(new WordCodec()).Soon()).IsOpen);
    }

    private sealed class OneWayCodec : WordCodec
    {
        public override bool ExpectsMessages => false;
    }
}

using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Microsoft.AspNetCore.Server.Kestrel.Core.Features;
using Microsoft.Extensions.Time.Testing;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Tests.Sockets;

public sealed class AddressTests
{
    [Test, Platform("Linux")]
    public async Task Forty_bots_are_spread_evenly_over_the_addresses_of_a_name_that_work([Values("", ",127.0.0.3")] string closed)
    {
        using var first = new TcpListener(IPAddress.Loopback, 0);
        first.Start();
        var port = ((IPEndPoint)first.LocalEndpoint).Port;
        using var second = new TcpListener(IPAddress.Parse("127.0.0.2"), port);
        second.Start();
        using var third = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        third.Bind(new IPEndPoint(IPAddress.Parse("127.0.0.3"), port));
        await using var eldest = new TestBot(
            new Uri($"tcp://game.test:{port}"),
            options => options.Resolve.Add($"GAME.test:{port}:127.0.0.1,127.0.0.2{closed}"),
            new FakeTimeProvider());
        var bots = Enumerable.Range(0, 40).Select(_ => eldest.Sibling()).ToList();

        await Task.WhenAll(bots.Select(bot => bot.Connection.Connect())).Soon();

        var counts = Array.ConvertAll([first, second], listener => Enumerable.Range(0, 40).TakeWhile(_ => TryAccept(listener)).Count());
        await Task.WhenAll(bots.Select(bot => bot.DisposeAsync().AsTask()));
        Assert.That(counts, Has.All.InRange(19, 21));
    }

    [Test]
    public async Task A_name_is_looked_up_once_for_a_burst_of_bots_and_again_later()
    {
        var (time, lookUps) = (new FakeTimeProvider(), 0);
        var names = new HostAddresses(new(), _ => Task.FromResult<IPAddress[]>([IPAddress.Parse($"127.0.0.{++lookUps}")]), time);

        Assert.That((await First(names), await First(names)), Is.EqualTo(("127.0.0.1", "127.0.0.1")));
        time.Advance(TimeSpan.FromSeconds(1));
        Assert.That(await First(names), Is.EqualTo("127.0.0.2"));
    }

    [Test]
    public async Task A_failed_look_up_is_not_remembered()
    {
        var answers = new Queue<Task<IPAddress[]>>(
            [Task.FromException<IPAddress[]>(new SocketException()), Task.FromResult<IPAddress[]>([IPAddress.Loopback])]);
        var names = new HostAddresses(new(), _ => answers.Dequeue(), new FakeTimeProvider());

        await Assert.ThrowsAsync<SocketException>(() => First(names));
        Assert.That(await First(names), Is.EqualTo("127.0.0.1"));
    }

    [Test]
    public async Task A_resolver_that_rotates_its_answers_does_not_undo_the_spread_and_a_bot_keeps_its_address()
    {
        var time = new FakeTimeProvider { AutoAdvanceAmount = TimeSpan.FromSeconds(1) };
        IPAddress[] answer = [IPAddress.Parse("127.0.0.1"), IPAddress.Parse("127.0.0.2")];
        var names = new HostAddresses(new(), _ => Task.FromResult(answer = [answer[1], answer[0]]), time);
        await using var bot = new TestBot("http");
        BotWire one = new(bot.Context), other = new(bot.Context);

        string[] firsts = [await First(names, one), await First(names, other), await First(names, other), await First(names, one)];

        Assert.That(firsts, Is.EqualTo(["127.0.0.1", "127.0.0.2", "127.0.0.2", "127.0.0.1"]));
    }

    [Test]
    public async Task IP_versions_alternate()
    {
        var options = new TransportOptions { Resolve = { "*:80:127.0.0.1,127.0.0.2,[::1],::2" } };
        var order = await new HostAddresses(options, null, TimeProvider.System).Of("game.test", 80, null, default);

        Assert.That(order.Select(address => $"{address}"), Is.EqualTo(["127.0.0.1", "::1", "127.0.0.2", "::2"]));
    }

    [Test]
    public async Task An_address_that_never_answers_costs_a_quarter_of_a_second_and_is_then_given_up()
    {
        var time = new FakeTimeProvider();
        var tried = new ConcurrentQueue<CancellationToken>();
        var race = ConnectRace.Run([IPAddress.IPv6Loopback, IPAddress.Loopback], Connect, time, default);

        time.Advance(TimeSpan.FromMilliseconds(249));
        Assert.That(tried, Has.Count.EqualTo(1));
        time.Advance(TimeSpan.FromMilliseconds(1));

        Assert.That((await race.Soon()).Stream, Is.SameAs(Stream.Null));
        Assert.That(tried.First().IsCancellationRequested, Is.True);

        async Task<(BotStream, Stream)> Connect(IPAddress address, CancellationToken cancellation)
        {
            tried.Enqueue(cancellation);
            await Task.Delay(address.Equals(IPAddress.Loopback) ? 0 : Timeout.Infinite, cancellation);
            return (null, Stream.Null);
        }
    }

    [TestCase("game.test:443")]
    [TestCase("game.test:https:127.0.0.1")]
    [TestCase("game.test:0:127.0.0.1")]
    [TestCase("game.test:443:other.test")]
    [TestCase("game.test:443:127.1")]
    [TestCase("game.test:443:127.0.0.1:8443")]
    [TestCase("game.test:443:127.0.0.1,")]
    [TestCase(":443:127.0.0.1")]
    public void A_malformed_resolve_entry_is_refused(string entry) =>
        Assert.That(new TransportOptions { Resolve = { entry } }.Validate().Single(), Does.Contain("is not HOST:PORT:ADDRESS"));

    [Test]
    public async Task The_TLS_name_is_that_of_a_Host_header_or_of_a_pinned_target(
        [Values("https", "wss", "grpcs")] string scheme, [Values] bool isPinned)
    {
        var seen = new TaskCompletionSource<(string, string)>();
        await using var site = await Site.Start(async http =>
        {
            seen.TrySetResult((http.Features.Get<ISslStreamFeature>().SslStream.TargetHostName, http.Request.Host.Host));
            await http.Response.CompleteAsync();
        });
        await using var bot = new TestBot(site.Address(scheme, host: isPinned ? "game.test" : "127.0.0.1"), options =>
        {
            Array.ForEach(site.Resolve, options.Resolve.Add);
            options.Headers[isPinned ? "X-Other" : "Host"] = "game.test:8443";
        });

        await (scheme == "https" ? bot.Http.GetAsync("/") : (Task)bot.Call().Failure());

        Assert.That(await seen.Task.Soon(), Is.EqualTo(("game.test", "game.test")));
    }

    [Test]
    public async Task A_certificate_that_is_not_for_the_Host_header_is_refused_with_that_name([Values("https", "wss")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        bot.Connection.HandshakeHeaders["Host"] = bot.Http.DefaultRequestHeaders.Host = "game.test";

        var error = await Assert.CatchAsync(() => scheme == "https" ? bot.Http.GetAsync("/") : bot.Call());

        Assert.That(error.Message, Does.Contain("It is not for game.test").And.Not.Contain("authority"));
    }

    private static async Task<string> First(HostAddresses names, BotWire bot = null) =>
        $"{(await names.Of("game.test", 80, bot, default))[0]}";

    private static bool TryAccept(TcpListener listener)
    {
        using var accepted = listener.Pending() ? listener.AcceptSocket() : null;
        return accepted is not null;
    }
}

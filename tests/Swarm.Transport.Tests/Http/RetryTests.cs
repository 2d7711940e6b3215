using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Http;

public sealed class RetryTests
{
    private const string Empty = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";

    [Test]
    public async Task An_idempotent_request_that_meets_a_closing_connection_is_sent_once_more_and_counted(
        [Values("GET", "PUT", "DELETE")] string method, [Values] bool resets)
    {
        var time = new FakeTimeProvider();
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"), time: time);
        using var request = new HttpRequestMessage(new(method), "/") { Content = method == "PUT" ? new StringContent("body") : null };
        var response = await SendOnKeptConnection(peer, bot, request);

        time.Advance(TimeSpan.FromSeconds(3));
        peer.Stream.Socket.Close(timeout: resets ? 0 : 1);
        await peer.Accept();
        await peer.ReadRequest();
        await peer.Write(Empty);
        await response.Soon();

        Assert.That(peer.Request[0], Is.EqualTo($"{method} / HTTP/1.1"));
        Assert.That(bot.Counted, Is.EqualTo([$"retry {method} /"]));
        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo([Outcome.Ok, Outcome.Ok]));
        Assert.That(time.GetElapsedTime(bot.Calls[1].Start, bot.Calls[1].End).TotalSeconds, Is.EqualTo(3));
    }

    [Test]
    public async Task A_retry_that_is_hung_up_on_is_an_error()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var response = await SendOnKeptConnection(peer, bot, new(HttpMethod.Get, "/"));

        peer.Stream.Close();
        await peer.Accept();
        await peer.ReadRequest();
        peer.Stream.Close();

        await Assert.ThrowsAsync<HttpRequestException>(response.Soon);
        Assert.That((bot.Counted.Count, bot.Of(OperationKind.Connect).Length), Is.EqualTo((1, 2)));
    }

    [Test]
    public async Task A_request_whose_answer_had_begun_is_not_sent_again()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var response = await SendOnKeptConnection(peer, bot, new(HttpMethod.Get, "/"));

        await peer.Write("HTTP/1.1 200 OK\r\nContent-");
        peer.Stream.Close();

        await Assert.ThrowsAsync<HttpRequestException>(response.Soon);
        Assert.That(bot.Counted, Is.Empty);
    }

    [Test]
    public async Task A_request_that_the_bots_own_network_drops_is_not_sent_again()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var response = await SendOnKeptConnection(peer, bot, new(HttpMethod.Get, "/"));

        bot.Network.Drop();

        await Assert.ThrowsAsync<HttpRequestException>(response.Soon);
        Assert.That((bot.Counted.Count, bot.Calls[1].Outcome), Is.EqualTo((0, Outcome.Expected)));
    }

    private static async Task<Task> SendOnKeptConnection(ScriptedPeer peer, TestBot bot, HttpRequestMessage request)
    {
        var first = bot.Http.GetAsync("/");
        await peer.Accept();
        await peer.ReadRequest();
        await peer.Write(Empty);
        await first.Soon();
        var second = bot.Http.SendAsync(request);
        await peer.ReadRequest();
        return second;
    }
}

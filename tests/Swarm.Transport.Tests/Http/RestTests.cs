using System.Net.Http.Json;
using System.Net.Sockets;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Http;

public sealed class RestTests
{
    [TestCase("/users/42?key=secret", "GET /users/{id}")]
    [TestCase("/users/0b0e7f2e-52c1-4d8e-9f43-1c6f0a9e7d11/v2/items", "GET /users/{id}/v2/items")]
    [TestCase("/users/01ARZ3NDEKTSV4RRFFQ69G5FAV/oauth2", "GET /users/{id}/oauth2")]
    [TestCase("/users/ada/friends", "GET /users/{name}/friends")]
    [TestCase("/", "GET /")]
    public async Task A_call_is_named_by_method_and_route(string path, string name)
    {
        await using var bot = new TestBot("http", options => options.Routes.Add("/users/{name}/friends"));
        await bot.Http.GetStringAsync(path);

        Assert.That(bot.Samples.Select(sample => sample.Operation.Name), Is.EqualTo(new[] { "connect http", name }));
    }

    [Test]
    public async Task A_call_can_be_named_by_hand_and_counts_its_bodies([Values("ws", "https")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        using var request = new HttpRequestMessage(HttpMethod.Post, "/echo") { Content = JsonContent.Create(new { level = 7 }) };

        using var response = await bot.Http.SendAsync(request.Named("Save level"));

        Assert.That(await response.Content.ReadAsStringAsync(), Is.EqualTo("""{"level":7}"""));
        var call = bot.Calls.Single();
        Assert.That((call.Operation.Name, call.BytesSent, call.BytesReceived), Is.EqualTo(("Save level", 11L, 11L)));
    }

    [Test]
    public async Task A_call_is_timed_to_the_last_byte_of_its_body()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot("http", time: time);
        var (handler, response) = await Paused(bot);

        time.Advance(TimeSpan.FromSeconds(3));
        handler.Resume.SetResult();
        await response.Soon();

        Assert.That(time.GetElapsedTime(bot.Calls[0].Start, bot.Calls[0].End).TotalSeconds, Is.EqualTo(3));
    }

    [Test]
    public async Task A_call_times_out_and_the_next_one_works()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot("http", time: time);
        var (_, response) = await Paused(bot);

        time.Advance(TimeSpan.FromSeconds(30));

        var error = await Assert.ThrowsAsync<TimeoutException>(response.Soon);
        Assert.That((bot.Calls[0].Outcome, bot.Calls[0].Error), Is.EqualTo((Outcome.Timeout, (Exception)error)));
        Assert.That(await bot.Http.GetStringAsync("/"), Is.EqualTo("ok"));
    }

    [Test]
    public async Task A_call_ends_with_its_bot()
    {
        var bot = new TestBot("http");
        var (_, response) = await Paused(bot);

        await bot.DisposeAsync();

        Assert.That(bot.Calls.Single().Outcome, Is.EqualTo(Outcome.CutOff));
        await Assert.CatchAsync<OperationCanceledException>(response.Soon);
    }

    [Test]
    public async Task A_4xx_or_5xx_or_an_error_in_the_body_is_an_error_unless_expected()
    {
        await using var bot = new TestBot("http", options =>
        {
            options.ClassifyReplies<HttpReply>(reply => reply.Body.Span.SequenceEqual("ok"u8) ? "NOT_REALLY" : null);
        });
        using var expectation = bot.Context.ExpectErrors(["404"]);

        foreach (var path in new[] { "/status/204", "/status/304", "/status/404", "/status/500", "/" })
        {
            (await bot.Http.GetAsync(path)).Dispose();
        }

        Assert.That(
            bot.Calls.Select(call => $"{call.Outcome} {call.ErrorCode}"),
            Is.EqualTo(new[] { "Ok ", "Ok ", "Expected 404", "Error 500", "Error NOT_REALLY" }));
        Assert.That(bot.Calls[3].Error.Message, Is.EqualTo("GET /status/{id} answered 500 Internal Server Error"));
    }

    [Test]
    public async Task Each_bot_has_its_own_cookies()
    {
        await using var first = new TestBot("http");
        await using var second = first.Sibling();
        await first.Http.GetStringAsync("/cookie/one");

        Assert.That(await first.Http.GetStringAsync("/header/cookie"), Is.EqualTo("session=one"));
        Assert.That(await second.Http.GetStringAsync("/header/cookie"), Is.Empty);
    }

    [Test]
    public async Task The_token_goes_only_to_the_bots_own_server()
    {
        await using var bot = new TestBot("http");
        bot.Connection.Token = "mine";

        Assert.That(await bot.Http.GetStringAsync("/header/authorization"), Is.EqualTo("Bearer mine"));
        Assert.That(await bot.Http.GetStringAsync(new Uri(Backend.Address("https"), "/header/authorization")), Is.Empty);
    }

    [Test]
    public async Task A_closed_port_is_named_and_keeps_its_socket_error()
    {
        using var closed = new ClosedPort();
        await using var bot = new TestBot(new Uri($"http://{closed.Address}"));

        var error = await Assert.ThrowsAsync<HttpRequestException>(() => bot.Http.GetAsync("/?key=secret"));

        Assert.That(error.Message, Is.EqualTo($"GET / failed: Cannot connect to http://{closed.Address}: connection refused"));
        Assert.That(bot.Samples.Select(sample => sample.Error.GetBaseException()), Has.Exactly(2).TypeOf<SocketException>());
    }

    [Test]
    public async Task A_body_over_the_limit_fails_the_call()
    {
        await using var bot = new TestBot("http", options => options.MaxFrameBytes = 1);
        var error = await Assert.ThrowsAsync<HttpRequestException>(() => bot.Http.GetAsync("/"));

        Assert.That(error.Message, Does.Contain("MaxFrameBytes"));
    }

    [Test]
    public async Task A_request_that_the_server_hangs_up_on_is_an_error_and_is_not_sent_again()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var response = bot.Http.GetAsync("/");
        var stream = await peer.Accept();
        await peer.ReadRequest();

        await stream.DisposeAsync();

        var error = await Assert.ThrowsAsync<HttpRequestException>(response.Soon);
        Assert.That(error.Message, Is.EqualTo("GET / failed: the peer closed the connection"));
        Assert.That(bot.Of(OperationKind.Connect), Has.Length.EqualTo(1));
    }

    [TestCase(false, "the peer closed the connection")]
    [TestCase(true, "connection reset by the peer")]
    public async Task A_POST_that_meets_a_closing_connection_is_not_sent_again_and_says_so(bool resets, string cause)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var first = bot.Http.GetStringAsync("/");
        var stream = await peer.Accept();
        await peer.ReadRequest();
        await peer.Write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
        await first.Soon();
        var second = bot.Http.PostAsync("/", null);
        await peer.ReadRequest();

        stream.Socket.Close(timeout: resets ? 0 : 1);

        var error = await Assert.ThrowsAsync<HttpRequestException>(second.Soon);
        Assert.That(error.Message, Is.EqualTo($"POST / failed: {cause} (kept alive from an earlier request)"));
        Assert.That(bot.Of(OperationKind.Connect), Has.Length.EqualTo(1));
    }

    [TestCase("Keep-Alive: timeout=1")]
    [TestCase("Connection: close")]
    public async Task A_connection_that_the_server_says_it_is_about_to_close_is_not_reused(string header)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        for (var request = 0; request < 2; request++)
        {
            var response = bot.Http.GetStringAsync("/");
            await peer.Accept();
            await peer.ReadRequest();
            await peer.Write($"HTTP/1.1 200 OK\r\n{header}\r\nContent-Length: 0\r\n\r\n");
            await response.Soon();
        }

        Assert.That(bot.Of(OperationKind.Connect), Has.Length.EqualTo(2));
    }

    [Test]
    public async Task Configured_headers_go_only_to_targets_and_yield_to_the_token()
    {
        await using var bot = new TestBot("http", options =>
            (options.Headers["Authorization"], options.Headers["Content-Type"]) = ("Basic key", "application/x-game"));
        using var typed = await bot.Http.PostAsync("/header/content-type", new ByteArrayContent([1]));

        Assert.That(await typed.Content.ReadAsStringAsync(), Is.EqualTo("application/x-game"));
        Assert.That(await bot.Http.GetStringAsync("/header/authorization"), Is.EqualTo("Basic key"));
        Assert.That(await bot.Http.GetStringAsync(new Uri(Backend.Address("https"), "/header/authorization")), Is.Empty);
        bot.Connection.Token = "mine";
        Assert.That(await bot.Http.GetStringAsync("/header/authorization"), Is.EqualTo("Bearer mine"));
    }

    [Test]
    public async Task A_redirect_onto_a_new_connection_keeps_the_time_of_the_first_hop()
    {
        var time = new FakeTimeProvider();
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"), time: time);
        var response = bot.Http.GetStringAsync("/");
        await peer.Accept();
        await peer.ReadRequest();

        time.Advance(TimeSpan.FromSeconds(3));
        await peer.Write($"HTTP/1.1 302 Found\r\nLocation: {Backend.Address("http")}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        await response.Soon();

        Assert.That(time.GetElapsedTime(bot.Calls[0].Start, bot.Calls[0].End).TotalSeconds, Is.EqualTo(3));
    }

    private static async Task<(HandlerRecord Handler, Task Response)> Paused(TestBot bot)
    {
        var order = new Order();
        var handler = ProbeService.RecordOf(order);
        var response = bot.Http.GetAsync($"/pause/{order.Key}", HttpCompletionOption.ResponseHeadersRead);
        await handler.Entered.Task.Soon();
        return (handler, response);
    }
}

using System.Net;
using Microsoft.AspNetCore.Http;

namespace Swarm.Transport.Tests.Http;

public sealed class RequestTests
{
    [TestCase("/eu/v2", "profile", "/eu/v2/profile")]
    [TestCase("/eu/v2/", "profile", "/eu/v2/profile")]
    [TestCase("/eu/v2?key=1", "profile?full=1", "/eu/v2/profile?full=1")]
    [TestCase("/eu/v2", "/users", "/users")]
    [TestCase("/eu/v2", "/eu/v2/", "/eu/v2/")]
    [TestCase("/eu/v2?key=1", "", "/eu/v2?key=1")]
    [TestCase("/eu/v2", null, "/eu/v2")]
    public async Task A_targets_base_path_is_kept(string target, string? asked, string arrives)
    {
        await using var site = await Site.Start(http => http.Response.WriteAsync($"{http.Request.Path}{http.Request.QueryString}"));
        await using var bot = new TestBot(site.Address(path: target));

        var body = asked is null ? bot.Http.GetStringAsync(bot.Http.BaseAddress) : bot.Http.GetStringAsync(asked);

        Assert.That(await body, Is.EqualTo(arrives));
    }

    [Test]
    public async Task Every_transport_sends_a_user_agent(
        [Values("http", "ws", "grpcs")] string scheme, [Values(null, "Game/7")] string? given)
    {
        var seen = new TaskCompletionSource<string>();
        await using var site = await Site.Start(async http => seen.TrySetResult(http.Request.Headers.UserAgent));
        await using var bot = new TestBot(site.Address(scheme), options =>
            (options.Tls.Insecure, options.Headers[given is null ? "X-Other" : "User-Agent"]) = (true, $"{given}"));

        await (scheme == "http" ? bot.Http.GetAsync("/") : (Task)bot.Call().Failure());

        Assert.That(await seen.Task.Soon(), given is null ? Does.Match(@"^Swarm/\d") : Is.EqualTo(given));
    }

    [TestCase("https", false, 1)]
    [TestCase("https", true, 2)]
    [TestCase("grpc", true, 2)]
    public async Task HTTP2_is_spoken_when_the_option_asks_for_it(string listener, bool http2, int version)
    {
        var target = new UriBuilder(Backend.Address(listener)) { Scheme = listener == "https" ? "https" : "http" }.Uri;
        await using var bot = new TestBot(target, options => options.Http2 = http2);

        using var first = await bot.Http.GetAsync("/cookie/one");
        var cookies = await Task.WhenAll(Enumerable.Range(0, 5).Select(_ => bot.Http.GetStringAsync("/header/cookie")));

        Assert.That(first.Version.Major, Is.EqualTo(version));
        Assert.That(cookies, Has.All.EqualTo("session=one"));
        Assert.That(bot.Of(OperationKind.Connect), http2 ? Has.Length.EqualTo(1) : Is.Not.Empty);
    }

    [Test]
    public async Task HTTP2_is_spoken_when_a_request_asks_for_it([Values] HttpVersionPolicy policy)
    {
        await using var bot = new TestBot("https");
        (bot.Http.DefaultRequestVersion, bot.Http.DefaultVersionPolicy) = (HttpVersion.Version20, policy);

        using var response = await bot.Http.GetAsync("/");

        Assert.That(response.Version, Is.EqualTo(HttpVersion.Version20));
    }

    [TestCase("GET", "204 No Content")]
    [TestCase("GET", "304 Not Modified")]
    [TestCase("HEAD", "200 OK")]
    public async Task An_answer_that_has_no_body_counts_none_whatever_length_it_states(string method, string status)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"), options => options.MaxFrameBytes = 10);
        var response = bot.Http.SendAsync(new(new(method), "/"));
        await peer.Accept();
        await peer.ReadRequest();

        await peer.Write($"HTTP/1.1 {status}\r\nContent-Encoding: gzip\r\nContent-Length: 5000\r\n\r\n");
        await response.Soon();

        Assert.That((bot.Calls[0].Outcome, bot.Calls[0].BytesReceived), Is.EqualTo((Outcome.Ok, 0L)));
    }
}

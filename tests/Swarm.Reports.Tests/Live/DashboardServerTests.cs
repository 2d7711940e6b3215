using System.Net;
using System.Text.Json.Nodes;
using Swarm.Core.Timing;

namespace Swarm.Reports.Tests.Live;

public sealed class DashboardServerTests
{
    private const string Stop = """{"stop":true}""";

    [TestCase("{secret}/steer", "Accept", "*/*", HttpStatusCode.OK)]
    [TestCase("{secret}/steer", "Origin", "{own}", HttpStatusCode.OK)]
    [TestCase("steer", "Accept", "*/*", HttpStatusCode.Forbidden)]
    [TestCase("steer", "Origin", "{own}", HttpStatusCode.Forbidden)]
    [TestCase("00000000000000000000000000000000/steer", "Accept", "*/*", HttpStatusCode.Forbidden)]
    [TestCase("{secret}/steer", "Origin", "http://other.test", HttpStatusCode.Forbidden)]
    [TestCase("{secret}/steer", "Origin", "http://127.0.0.1", HttpStatusCode.Forbidden)]
    [TestCase("{secret}/steer", "Origin", "null", HttpStatusCode.Forbidden)]
    [TestCase("{secret}/steer", "Host", "other.test", HttpStatusCode.NotFound)]
    public async Task Only_the_page_itself_with_the_secret_can_steer(string path, string header, string value, HttpStatusCode status)
    {
        using var live = new LiveServer();
        using var http = ClientOf(live);
        using var request = new HttpRequestMessage(HttpMethod.Post, WithSecret(path, live)) { Content = new StringContent(Stop) };
        request.Headers.Add(header, value.Replace("{own}", live.Root.GetLeftPart(UriPartial.Authority), StringComparison.Ordinal));

        using var response = await http.SendAsync(request);

        Assert.That(response.StatusCode, Is.EqualTo(status));
        Assert.That(live.Requests, status == HttpStatusCode.OK ? Is.EqualTo([Stop]) : Is.Empty);
    }

    [Test]
    public async Task Off_loopback_reading_needs_the_secret_too_and_no_answer_gives_it_away([Values] bool isLoopback)
    {
        using var live = new LiveServer(isLoopback);
        using var http = ClientOf(live);
        live.Server.OnEnd(new SyntheticRun { Seconds = 1 }.Result());

        foreach (var path in (string[])["", "data.json"])
        {
            using var open = await http.GetAsync(path);
            Assert.That(open.StatusCode, Is.EqualTo(isLoopback ? HttpStatusCode.OK : HttpStatusCode.Forbidden));
            Assert.That(await open.Content.ReadAsStringAsync(), Does.Not.Contain(WithSecret("{secret}", live)));
            Assert.That(await http.GetStringAsync(new Uri(live.Printed, path)), Does.Contain("formatVersion"));
        }

        Assert.That(await http.GetStringAsync(WithSecret("{secret}", live)), Does.StartWith("<!doctype html>"), "without its last slash");
    }

    [Test]
    public async Task The_end_waits_for_every_open_page_and_not_only_for_the_first()
    {
        var live = new LiveServer();
        using var http = ClientOf(live);
        async Task<string> StateFor(string query) => (string)JsonNode.Parse(await http.GetStringAsync($"data.json?{query}"))["state"];
        await Task.WhenAll(StateFor("page=waiting"), StateFor("page=drawing"));

        var waiting = StateFor("page=waiting&after=1");
        var closing = DedicatedThread.Run(live.Dispose);

        Assert.That(await waiting, Is.EqualTo("complete"));
        Assert.That(await StateFor("page=drawing&after=1"), Is.EqualTo("complete"));
        await closing;
    }

    private static string WithSecret(string path, LiveServer live) =>
        path.Replace("{secret}", live.Printed.AbsolutePath.Trim('/'), StringComparison.Ordinal);

    private static HttpClient ClientOf(LiveServer live) => new(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = live.Root };
}

using System.Net;
using System.Text.Json.Nodes;
using Swarm.Agent.Reports;
using Swarm.Agent.Tests.Support;
using Swarm.Reports.Live;

namespace Swarm.Agent.Tests.Reports;

public sealed class DashboardTests
{
    [Test]
    public async Task The_live_page_is_on_loopback_shows_the_figures_so_far_and_ends_on_the_verdict()
    {
        using var folder = new Scratch();
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var release = new TaskCompletionSource();
        var run = HeldOpen.Start(release, "--out", folder.Root, "--dashboard");
        http.BaseAddress = await run.AddressAfter("Live page");
        Task<JsonNode> ViewWith(int passed) => Poll.UntilAsync(async () =>
            JsonNode.Parse(await http.GetStringAsync("data.json")) is var view && (int)view["result"]["iterations"]["passed"] == passed
                ? view
                : null);

        Assert.That(http.BaseAddress.Host, Is.EqualTo("127.0.0.1"));
        Assert.That((string)(await ViewWith(5))["state"], Is.EqualTo("live"));
        Assert.That(await http.GetStringAsync("/"), Does.StartWith("<!doctype html>"));
        Assert.That((await http.GetAsync("result.json")).StatusCode, Is.EqualTo(HttpStatusCode.NotFound));

        release.SetResult();
        await Poll.UntilAsync(async () => await ViewWith(6) is var view && (string)view["state"] == "complete" ? view : null);
        await run.ExitsWith(0);
    }

    [TestCase("", HttpStatusCode.OK)]
    [TestCase("data.json", HttpStatusCode.OK)]
    [TestCase("missing", HttpStatusCode.NotFound)]
    public async Task The_live_page_tells_a_client_not_to_reuse_the_connection_that_it_closes(string path, HttpStatusCode status)
    {
        using var folder = new Scratch();
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var release = new TaskCompletionSource();
        var run = HeldOpen.Start(release, "--out", folder.Root, "--dashboard");

        using var response = await http.GetAsync(new Uri(await run.AddressAfter("Live page"), path));

        release.SetResult();
        await run.ExitsWith(0);
        Assert.That((response.StatusCode, response.Headers.ConnectionClose), Is.EqualTo((status, (bool?)true)));
    }

    [TestCase("--dashboard")]
    [TestCase("--prometheus")]
    public async Task A_port_that_is_taken_refuses_the_run_and_leaves_no_folder(string flag)
    {
        using var scratch = new Scratch();
        using var taken = new System.Net.Sockets.TcpListener(IPAddress.Loopback, 0);
        taken.Start();

        var run = HeldOpen.Start(new TaskCompletionSource(), "--out", scratch["out"], flag, taken.LocalEndpoint.ToString());

        await run.ExitsWith(2);
        Assert.That(run.Output, Does.Contain($"{flag} cannot listen on {taken.LocalEndpoint}"));
        Assert.That(scratch["out"], Does.Not.Exist);
    }

    [Test]
    public void A_free_port_that_is_taken_before_the_server_listens_is_replaced()
    {
        System.Net.Sockets.TcpListener thief = null;
        var (server, url) = new ListenAddress(IPAddress.Loopback, 0).Open(DashboardFeature.Dashboard, address =>
        {
            (thief ??= new(address.Host, address.Port)).Start();
            var view = new LiveView(new() { Seed = 1, Scenarios = [] }, new());
            return new DashboardServer(address.Prefixes(), new(isLoopback: true), view, _ => default, TimeProvider.System);
        });

        using (thief)
        using (server)
        {
            Assert.That(url, Does.StartWith("http://127.0.0.1:").And.Not.Contain($"{thief.LocalEndpoint}"));
        }
    }

    [TestCase("8080", "127.0.0.1", 8080)]
    [TestCase(" localhost:8080 ", "127.0.0.1", 8080)]
    [TestCase(":8080", "127.0.0.1", 8080)]
    [TestCase("0.0.0.0:80", "0.0.0.0", 80)]
    public void An_address_is_loopback_unless_it_names_another(string text, string host, int port) =>
        Assert.That(DashboardFeature.Dashboard.Parse(text), Is.EqualTo(new ListenAddress(IPAddress.Parse(host), port)));

    [Test]
    public void What_is_no_address_is_refused(
        [Values("", "70000", "-1", "0:8080", "0.0.0.0", "http://localhost:80", "Ping")] string text) =>
        Assert.That(() => DashboardFeature.Dashboard.Parse(text), Throws.TypeOf<FormatException>().With.Message.Contains($"\"{text}\""));
}

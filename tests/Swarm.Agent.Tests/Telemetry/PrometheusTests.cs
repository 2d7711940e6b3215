using System.Globalization;
using System.Net;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Game.Scenarios;
using Swarm.Agent.Reports;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Telemetry;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class PrometheusTests
{
    [Test]
    public async Task The_run_waits_for_the_scrape_that_reads_its_final_counts()
    {
        using var folder = new Scratch();
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var release = new TaskCompletionSource();
        var run = HeldOpen.Start(release, "--out", folder.Root, "--prometheus", "0");
        var address = await run.AddressAfter("Metrics");
        Task<string> ScrapeWith(string line) =>
            Poll.UntilAsync(async () =>
                await http.GetStringAsync(address) is var text && Regex.IsMatch(text, line, RegexOptions.Multiline) ? text : null);
        await ScrapeWith(@"^swarm_running\S* 1");

        release.SetResult();

        var last = await ScrapeWith(@"^swarm_running\S* 0");
        Assert.That(last, Does.Match("""swarm_operations_total\{swarm_kind="iteration",swarm_operation="HeldOpen",.*\} 6\s"""));
        await run.ExitsWith(0);
    }

    [Test]
    [Explicit, Category("External")]
    public async Task A_real_Prometheus_counts_the_calls_of_the_result_and_answers_every_query_of_the_Grafana_dashboard()
    {
        using var scratch = new Scratch();
        using var backend = new WebServer(_ => Task.CompletedTask);
        var (metrics, api) = (FreeAddress(), FreeAddress());
        File.WriteAllText(
            scratch["prometheus.yaml"],
            $"""
            scrape_configs:
              - job_name: swarm
                scrape_interval: 500ms
                static_configs:
                  - targets: [localhost:{metrics.Port}]
            """);
        using var prometheus = new ChildProcess(
            "prometheus",
            [
                $"--config.file={scratch["prometheus.yaml"]}", $"--storage.tsdb.path={scratch["data"]}",
                $"--web.listen-address=127.0.0.1:{api.Port}",
            ]);
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new Uri(api.Url) };
        async Task<JsonArray> Query(string query) =>
            JsonNode.Parse(await http.GetStringAsync($"api/v1/query?query={Uri.EscapeDataString(query)}"))["data"]["result"].AsArray();
        await Poll.Until(() => prometheus.Lines.FirstOrDefault(line => line.Contains("ready to receive", StringComparison.Ordinal)));
        await Poll.UntilAsync(async () => (await Query("up")).FirstOrDefault());

        await new Command(
            Command.AppOf<HttpGet>(), "run", "HttpGet", "--target", backend.Url, "--rate", "50/s", "--warmup", "1s", "-d", "4s",
            "--prometheus", $"{metrics.Port}", "--out", scratch["run"]).Exit;

        var calls = Command.ResultIn(scratch["run"])["operations"].AsArray().Where(row => (string)row["kind"] == "call")
            .Sum(row => (int)row["count"]);
        await Poll.UntilAsync(async () => (await Query("min_over_time(swarm_running[5m]) == 0")).FirstOrDefault());
        var scraped = await Query("""sum(last_over_time(swarm_operations_total{swarm_kind="call", swarm_phase="measured"}[5m]))""");
        Assert.That(int.Parse((string)scraped[0]["value"][1], CultureInfo.InvariantCulture), Is.EqualTo(calls).And.Positive);

        var dashboard = JsonNode.Parse(File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "dashboard.json")));
        var targets = dashboard["panels"].AsArray().SelectMany(panel => panel["targets"].AsArray());
        foreach (var query in targets.Select(target => (string)target["expr"]))
        {
            Assert.That(
                await Query($"last_over_time(({query.Replace("$__rate_interval", "5s", StringComparison.Ordinal)})[1m:1s])"),
                Is.Not.Empty,
                query);
        }
    }

    private static ListenAddress FreeAddress() => new ListenAddress(IPAddress.Loopback, 0).WithPort();
}

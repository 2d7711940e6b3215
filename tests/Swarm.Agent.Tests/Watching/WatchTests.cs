using Microsoft.AspNetCore.Http;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Watching;

internal sealed class WatchTests : AgentFixture
{
    private const string Answer = "process_resident_memory_bytes 3e9\nprocess_open_fds 700\nqueue_length 4\n";

    [TestCase("api memory max < 4GB", ThresholdStatus.Held, "max was 3.00 GB")]
    [TestCase("api memory last < 2GiB", ThresholdStatus.Broken, "last was 3.00 GB")]
    [TestCase("* memory max < 2GB", ThresholdStatus.Broken, "max of api memory was 3.00 GB")]
    [TestCase("api queue_length max < 5", ThresholdStatus.Held, "max was 4")]
    [TestCase("api memory max < 80%", ThresholdStatus.NoData, "is measured in B")]
    [TestCase("api cpu max < 80%", ThresholdStatus.NoData, "nothing named")]
    public void A_watched_gauge_takes_a_threshold_in_its_unit(string threshold, ThresholdStatus status, string detail)
    {
        using var server = new WebServer(http => http.Response.WriteAsync(Answer));

        var exit = Agent.Run($"run Ping --watch api={server.Url} --threshold '{threshold}'");

        Assert.That(exit, Is.EqualTo(status == ThresholdStatus.Held ? 0 : 1), () => Agent.Output);
        Assert.That(Agent.Result.Thresholds.Single(), Has.Property("Status").EqualTo(status).And.Property("Detail").Contains(detail));
        Assert.That(Agent.Result.Operations.Select(operation => operation.Name), Is.EqualTo(["Ping"]), "a scrape is no part of the load");
    }

    [Test]
    public void Credentials_are_sent_as_Basic_and_reach_no_output()
    {
        string sent = null;
        using var server = new WebServer(http =>
        {
            (sent, http.Response.StatusCode) = (http.Request.Headers.Authorization, 401);
            return Task.CompletedTask;
        });
        var url = server.Url.Replace("//", "//ops:hunter2%40night@", StringComparison.Ordinal);

        Assert.That(Agent.Run($"run Ping --watch api={url}?key=sesame-opens --threshold 'api memory max < 2GB'"), Is.EqualTo(1));

        Assert.That(sent, Is.EqualTo("Basic " + Convert.ToBase64String("ops:hunter2@night"u8)));
        Assert.That(Agent.Output, Does.Contain("NO DATA").And.Contain("401"));
        Assert.That(Directory.GetFiles(Agent.Out).Select(File.ReadAllText).Append(Agent.Output), Has.None.Match("hunter2|sesame-opens"));
    }

    [TestCase("--watch http://ops:hunter2@localhost/metrics?a=b", "--watch needs a name")]
    [TestCase("--watch api=ftp://ops:hunter2@localhost", "is not an http or https URL")]
    [TestCase("--watch-metric queue_length", "must be the name of a --watch")]
    [TestCase("--threshold 'api memory max < 2GB'", "Add --watch api=URL")]
    public void A_mistake_is_refused_before_the_load(string flags, string problem) =>
        Assert.That(Agent.ProblemsWith($"Ping {flags}").Single(), Does.Contain(problem).And.Not.Contain("hunter2"));

    [TestCase(Answer, 2)]
    [TestCase("", 0)]
    public void The_local_backend_is_watched_unasked_in_silence_and_changes_no_verdict(string answer, int gauges)
    {
        using var server = new WebServer(http => http.Response.WriteAsync(answer));
        Agent.App.UseLocalBackend((_, _) => Task.FromResult(new LocalBackend(new Uri(server.Url), server) { Metrics = new(server.Url) }));

        Assert.That(Agent.Run("run Ping --threshold '* max < 100'"), Is.Zero, () => Agent.Output);

        Assert.That(Agent.Result.Gauges.Count(gauge => gauge.Source == "backend"), Is.EqualTo(gauges));
        Assert.That(Agent.Output, Does.Not.Contain("backend memory").And.Not.Contain("scraped"));
    }
}

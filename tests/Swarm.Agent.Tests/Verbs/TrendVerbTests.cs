using Game.Scenarios;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class TrendVerbTests
{
    private static readonly SwarmApp App = Command.AppOf<HttpGet>();

    [Test]
    public async Task It_takes_a_folder_of_runs_writes_a_page_and_exits_with_1_if_the_newest_regressed()
    {
        using var scratch = new Scratch();
        foreach (var (night, ms) in new[] { 20, 20, 26 }.Index())
        {
            var run = new SyntheticRun { Latency = (_, _) => ms, StartedAt = SyntheticRun.Start.AddDays(night) };
            var folder = Directory.CreateDirectory(scratch[$"night-{night}"]).FullName;
            ResultFile.WriteJson(Path.Combine(folder, "result.json"), run.Result());
        }

        var trend = new Command(App, "trend", scratch.Root, "--out", scratch["site"]);

        await trend.ExitsWith(1);
        Assert.That(trend.Output, Does.Contain("Play p50 is 26 ms, where 20 ms is usual. It stepped at night-2."));
        Assert.That(File.ReadAllText(Path.Combine(scratch["site"], "trend.html")), Does.Contain("stepped at night-2"));
        await new Command(App, "trend", scratch.Root, "--out", scratch["site"], "--tolerance", "35%").ExitsWith(0);
        await new Command(App, "trend", scratch["night-0"], scratch["night-1"], "--out", scratch["site"]).ExitsWith(3);
        await new Command(App, "trend", scratch["missing"]).ExitsWith(2);
    }

    [Test]
    public async Task A_run_keeps_its_label()
    {
        using var scratch = new Scratch();
        using var server = new WebServer(_ => Task.CompletedTask);

        await new Command(App, "run", "HttpGet", "--target", server.Url, "--label", "build 12", "--out", scratch["run"]).ExitsWith(0);

        Assert.That(StoredResult.Read(scratch["run"]).Label, Is.EqualTo("build 12"));
    }
}

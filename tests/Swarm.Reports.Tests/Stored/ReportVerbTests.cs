using System.Text.Json.Nodes;
using Swarm.Agent.Reports.Stored;
using Swarm.Reports.Tests.Fixtures;
using Swarm.Results;

namespace Swarm.Reports.Tests.Stored;

public sealed class ReportVerbTests
{
    private static readonly SwarmApp App = Command.AppOf<Nothing>();

    [Test]
    public async Task A_run_leaves_its_reports_and_report_makes_them_again_without_touching_the_result()
    {
        using var folder = new Scratch();
        await new Command(App, "run", nameof(Nothing), "--out", folder.Root).ExitsWith(0);
        var files = Directory.GetFiles(folder.Root).ToDictionary(Path.GetFileName, File.ReadAllText);
        File.Delete(folder["report.html"]);

        await new Command(App, "report", folder.Root).ExitsWith(0);

        Assert.That(files.Keys, Is.EquivalentTo(["run.json", "result.json", "report.html", "junit.xml", "summary.md", "operations.csv"]));
        Assert.That(Directory.GetFiles(folder.Root).ToDictionary(Path.GetFileName, File.ReadAllText), Is.EquivalentTo(files));
    }

    [Test]
    public async Task After_a_kill_the_report_is_rebuilt_and_marked_as_cut_short()
    {
        using var folder = new Scratch();
        using var server = new WebServer(_ => Task.CompletedTask);
        using var run = ChildProcess.Sample(
            "Game.Scenarios", ["run", "HttpGet", "--target", server.Url, "--rate", "20/s", "-d", "2m", "--out", folder.Root]);
        var file = folder[Checkpoint.FileName];
        await Poll.Until(
            () => File.Exists(file) && JsonNode.Parse(File.ReadAllText(file)) is var saved && (int)saved["iterations"]["passed"] > 0
            ? saved["series"].AsArray().FirstOrDefault()
            : null);
        run.Kill();

        await new Command(App, "report", folder.Root).ExitsWith(130);

        Assert.That(File.ReadAllText(folder["report.html"]), Does.Contain("\"state\":\"cutShort\""));
        Assert.That((int)Command.ResultIn(folder.Root)["iterations"]["passed"], Is.Positive);
    }

    [Test]
    public async Task Shards_merge_into_one_result_whose_thresholds_are_judged_again()
    {
        using var scratch = new Scratch();
        string[] run = ["run", nameof(Nothing), "-u", "2", "-i", "11", "--threshold", "Nothing count > 10"];
        Command Shard(string part) => new(App, [.. run, "--shard", $"{part}/2", "--out", scratch[part]]);
        await Task.WhenAll(Shard("1").ExitsWith(1), Shard("2").ExitsWith(1));

        await new Command(App, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(0);

        Assert.That((int)Command.ResultIn(scratch["whole"])["iterations"]["passed"], Is.EqualTo(11));
        await new Command(App, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(2);
    }

    [Test]
    public async Task A_merged_failure_is_run_again_from_the_shard_that_had_it()
    {
        using var scratch = new Scratch();
        var app = Command.AppOf<SecondFails>();
        Command Shard(string part) =>
            new(app, "run", nameof(SecondFails), "-u", "2", "-i", "2", "--shard", $"{part}/2", "--out", scratch[part]);
        await Task.WhenAll(Shard("1").ExitsWith(0), Shard("2").ExitsWith(1));

        await new Command(app, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(1);

        Assert.That((string)Command.ResultIn(scratch["whole"])["failures"][0]["repro"], Does.Contain($"repro {scratch["2"]} "));
    }

    internal sealed class SecondFails : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) =>
            swarm.Iteration == 1 ? throw new InvalidOperationException("No.") : Task.CompletedTask;
    }

    internal sealed class Nothing : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }
}

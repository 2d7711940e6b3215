using System.Xml.Linq;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Running;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Verbs;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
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
    public async Task Two_runs_of_one_scenario_have_distinct_JUnit_cases()
    {
        using var scratch = new Scratch();
        string[] folders = [scratch[Path.Combine("before", "out")], scratch[Path.Combine("after", "out")]];

        await Task.WhenAll(folders.Select(folder => new Command(App, "run", nameof(Nothing), "--out", folder).ExitsWith(0)));

        var cases = folders.SelectMany(folder => XDocument.Load(Path.Combine(folder, "junit.xml")).Descendants("testcase"))
            .Select(one => $"{(string)one.Attribute("classname")}.{(string)one.Attribute("name")}");
        Assert.That(cases, Is.Unique.And.Exactly(2).StartsWith(nameof(Nothing)));
    }

    [Test]
    public async Task After_a_kill_the_report_is_rebuilt_and_marked_as_cut_short()
    {
        using var folder = new Scratch();
        using var server = new WebServer(_ => Task.CompletedTask);
        using var run = ChildProcess.Sample(
            "Game.Scenarios", ["run", "HttpGet", "--target", server.Url, "--rate", "20/s", "-d", "2m", "--out", folder.Root]);
        await Poll.Until(
            () => Command.CheckpointIn(folder.Root) is { } saved && (int)saved["iterations"]["passed"] > 0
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
        string[] run = ["run", nameof(InStep), "-u", "2", "-i", "11", "--threshold", "InStep count > 10"];
        var app = InStep.App<InStep>();
        Command Shard(string part) => new(app, [.. run, "--shard", $"{part}/2", "--out", scratch[part]]);
        await Task.WhenAll(Shard("1").ExitsWith(1), Shard("2").ExitsWith(1));

        await new Command(App, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(0);

        Assert.That((int)Command.ResultIn(scratch["whole"])["iterations"]["passed"], Is.EqualTo(11));
        await new Command(App, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(2);
    }

    [Test]
    public async Task A_merged_failure_is_run_again_from_the_shard_that_had_it()
    {
        using var scratch = new Scratch();
        var app = InStep.App<SecondFails>();
        Command Shard(string part) =>
            new(app, "run", nameof(SecondFails), "-u", "2", "-i", "2", "--shard", $"{part}/2", "--out", scratch[part]);
        await Task.WhenAll(Shard("1").ExitsWith(0), Shard("2").ExitsWith(1));

        await new Command(app, "report", scratch["1"], scratch["2"], "--out", scratch["whole"]).ExitsWith(1);

        Assert.That(
            (string)Command.ResultIn(scratch["whole"])["failures"][0]["repro"],
            Does.Contain($"repro {Shell.Here.Quote(Path.GetFullPath(scratch["2"]))} "));
    }

    [Test]
    [Explicit, Category("FullSize")]
    public async Task No_damage_to_a_stored_file_gives_a_stack_trace([Values("result.json", "run.json")] string name)
    {
        using var folder = new Scratch();
        using var server = new WebServer(_ => Task.CompletedTask);
        var app = InStep.App<SecondFails>();
        await new Command(
            app, "run", nameof(SecondFails), "--stage", "0s:2", "-i", "30", "-d", "5s", "--threshold", "SecondFails p99 < 9s", "--target",
            server.Url, "--out", folder.Root).ExitsWith(1);
        File.Copy(folder["result.json"], folder["sound.json"]);
        List<string> crashes = [];

        foreach (var (place, json) in DamagedJson.Of(File.ReadAllText(folder[name])))
        {
            File.WriteAllText(folder[name], json);
            Command[] commands = [new(app, "report", folder.Root), new(app, "compare", folder["sound.json"], folder.Root)];
            await Task.WhenAll(commands.Select(command => command.Exit));
            crashes.AddRange(commands.Select(command => command.Output)
                .Where(output => output.Contains("Swarm itself failed", StringComparison.Ordinal)).Select(output => $"{place}: {output}"));
        }

        Assert.That(crashes, Is.Empty, () => string.Join('\n', crashes));
    }

    [Test]
    public async Task A_damaged_result_is_refused_in_a_sentence()
    {
        using var folder = new Scratch();
        File.WriteAllText(folder["result.json"], """{ "formatVersion": 1, "operations": [null] }""");

        var report = new Command(App, "report", folder.Root);

        await report.ExitsWith(2);
        Assert.That(report.Output, Does.Contain("A list holds null").And.Not.Contain("Exception"));
    }

    /// <summary>Holds the first two instances in <c>SetUp</c>, so that two shards start together however busy the machine is.</summary>
    internal class InStep(Meeting meeting) : ScenarioBase
    {
        public static SwarmApp App<TScenario>()
            where TScenario : InStep
        {
            var meeting = new Meeting();
            return Command.AppOf<TScenario>().ConfigureServices(services => services.AddSingleton(meeting));
        }

        public override Task SetUp(ISwarmAgent swarm) => meeting.Arrive();

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    internal sealed class Meeting
    {
        private readonly TaskCompletionSource _full = new();
        private int _arrived;

        public Task Arrive()
        {
            if (Interlocked.Increment(ref _arrived) == 2)
            {
                _full.SetResult();
            }

            return _full.Task;
        }
    }

    internal sealed class SecondFails(Meeting meeting) : InStep(meeting)
    {
        public override Task Run(ISwarmAgent swarm) =>
            swarm.Iteration == 1 ? throw new InvalidOperationException("No.") : Task.CompletedTask;
    }

    internal sealed class Nothing : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }
}

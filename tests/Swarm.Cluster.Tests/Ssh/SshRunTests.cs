using System.Diagnostics;
using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using Swarm.Cluster.Security;
using Swarm.Cluster.Ssh.Remote;
using Swarm.Cluster.TestAgent;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Ssh;

[Explicit, Category("External"), Platform("Linux"), Parallelizable(ParallelScope.All)]
internal sealed class SshRunTests
{
    private const string Secret = "open-sesame-4711";
    private const string Witness = $"--set Witness={SshMachines.WebServer}";
    private const string Endless = $"run Knock -u 2 -d 10m --out run -H X-Key:{Secret} {Witness} --ssh";

    [Test]
    public async Task Feeds_and_certificates_go_out_only_when_they_changed_and_traces_and_stories_come_back()
    {
        using var machines = new SshMachines().Add("A").Add("B", hasDotnet: false);
        File.CreateSymbolicLink(Path.Combine(machines.HomeOf("B"), ".dotnet"), SshMachines.DotnetRoot);
        KeyFolder.Write(machines.Desk, ClusterKey.CreateLasting().Files);
        var feed = Path.Combine(machines.Desk, "it's $(a) feed.csv");
        var config = new { ssh = new[] { "A", "B" }, caCert = "ca.crt", clientCert = "member.crt", clientKey = "member.key" };
        File.WriteAllText(Path.Combine(machines.Desk, "swarm.json"), JsonSerializer.Serialize(config));

        File.WriteAllText(feed, "user name,level\na,1\nb,2\n");
        using var first = Controller(machines, $"run LogIn -u 2 -i 2 --trace --out first {Witness} --set", $"AccountsFile={feed}");
        await first.Exits(0);
        File.WriteAllText(feed, "user name,level\na,3\nb,4\n");
        using var second = Controller(
            machines, $"run Draw Stumble -u 4 -i 4 --out second {Witness} --set", $"LevelsFile={Path.GetFileName(feed)}");
        await second.Says("Results:");
        await Eventually.Holds(() => second.Process.HasExited, () => second.Output);

        var levels = machines.RequestsOn("A").Concat(machines.RequestsOn("B")).Select(path => path.Split('/')[^1]);
        Assert.That(levels, Is.EquivalentTo(["1", "2", "3", "4"]));
        Assert.That(second.Output, Does.Match("A: .* 1 file copied").And.Match("B: .* 1 file copied"));
        var traces = Directory.GetFiles(Path.Combine(machines.Desk, "first"), "trace-*.json").Select(File.ReadAllText).ToList();
        Assert.That(traces, Has.Count.EqualTo(2).And.All.Contains("LogIn"));
        Assert.That(Directory.GetFiles(Path.Combine(machines.Desk, "second", "stories")), Is.Not.Empty);
        Assert.That(machines.ProcessesOn("A").Concat(machines.ProcessesOn("B")).Concat(machines.ProcessesOn("desk")), Is.Empty);
        var cache = Path.Combine(machines.HomeOf("A"), ".cache", "swarm");
        Assert.That(SshMachines.Run("find", cache, "-perm", "/077"), Is.Empty, "only their owner can read the copies");
        Assert.That(SshMachines.Run("find", $"{cache}/runs", $"{cache}/results", "-mindepth", "1"), Is.Empty);
    }

    [Test]
    public async Task The_problems_of_all_machines_are_listed_before_any_load()
    {
        using var machines = new SshMachines().Add("fit").Add("changed", knownKey: "other").Add("unknown", knownKey: null)
            .Add("bare", hasDotnet: false).Add("old", hasDotnet: false).Add("cramped", profile: "ulimit -n 300");
        var old = Path.Combine(Directory.CreateDirectory(Path.Combine(machines.HomeOf("old"), ".dotnet")).FullName, "dotnet");
        File.WriteAllText(old, "#!/bin/sh\necho 'Microsoft.NETCore.App 8.0.11 [/somewhere]'\n");
        SshMachines.Run("chmod", "+x", old);

        // The namespace that ssh runs in has no route to any address.
        using var run = Controller(machines, $"run Knock {Witness} --ssh fit,10.79.0.1,changed,unknown,bare,old,cramped");
        await run.Exits(2);

        string[] causes =
        [
            "10.79.0.1 cannot be reached.*Network is unreachable", "host key of changed has changed", "host key of unknown is not known",
            "bare lacks the .NET runtime.*--self-contained", "old lacks the .NET runtime.*It has Microsoft.NETCore.App 8.0.11",
            "cramped: a process may open only 300",
        ];
        Assert.That(causes, Has.All.Matches<string>(cause => Regex.IsMatch(run.Output, cause)), run.Output);
        Assert.That(run.Output, Does.Not.Match("error: fit"));
        Assert.That(machines.RequestsOn("fit"), Is.Empty);
        Assert.That(machines.ProcessesOn("fit").Concat(machines.ProcessesOn("cramped")).Concat(machines.ProcessesOn("desk")), Is.Empty);
    }

    [Test]
    public async Task Ctrl_C_keeps_every_figure_and_no_port_or_secret_was_exposed()
    {
        using var machines = new SshMachines().Add("A");
        using var run = await UnderLoad(machines, "A");
        Assert.That(machines.PortsOn("A"), Is.EqualTo(["127.0.0.1:8080"]));
        Assert.That(machines.ProcessesOn("A").Concat(machines.ProcessesOn("desk")), Is.Not.Empty.And.None.Contains(Secret));
        Assert.That(SshMachines.Run("sh", "-c", "grep -rl \"$0\" \"$1\"; true", Secret, machines.HomeOf("A")), Is.Empty);

        // A terminal signals the whole process group.
        SshMachines.Run("sh", "-c", "kill -INT $0", (-run.Process.Id).ToString(CultureInfo.InvariantCulture));
        await run.Exits((int)Verdict.Interrupted);

        Assert.That(ResultOf(machines, "run").Iterations.Passed, Is.EqualTo(machines.RequestsOn("A").Length), run.Output);
        Assert.That(run.Output, Does.Not.Contain("lost"));
        Assert.That(machines.ProcessesOn("A").Concat(machines.ProcessesOn("desk")), Is.Empty);
    }

    [Test]
    public async Task No_process_outlives_a_killed_controller()
    {
        using var machines = new SshMachines().Add("A");
        using var run = await UnderLoad(machines, "A");

        run.Process.Kill();

        await AllEnd(machines, "A", "desk");
        var parts = Directory.GetFiles(machines.HomeOf("A"), "result.json", SearchOption.AllDirectories).Select(Path.GetDirectoryName);
        Assert.That(parts.Sum(part => ResultOf(machines, part).Iterations.Passed), Is.EqualTo(machines.RequestsOn("A").Length));
    }

    [Test]
    public async Task A_killed_supervisor_leaves_no_process_or_socket_and_the_run_is_invalid()
    {
        using var machines = new SshMachines().Add("A", profile: "export TMPDIR=\"$HOME\"");
        using var run = await UnderLoad(machines, "A");
        Assert.That(Directory.GetDirectories(machines.HomeOf("A"), "swarm-*"), Has.Length.EqualTo(1));

        machines.Kill("A", MachineVerb.VerbName);

        await AllEnd(machines, "A");
        await run.Exits((int)Verdict.Invalid);
        Assert.That(Directory.GetDirectories(machines.HomeOf("A"), "swarm-*"), Is.Empty);
    }

    [Test]
    public async Task No_process_outlives_a_cut_link_and_the_run_is_invalid()
    {
        using var machines = new SshMachines().Add("A");
        using var run = await UnderLoad(machines, machines.AddCable("A"));

        machines.CutCable();

        await AllEnd(machines, "A");
        await run.Exits((int)Verdict.Invalid);
        Assert.That(ResultOf(machines, "run").Reasons, Has.Some.Match("10.78.0.2-2222 was lost"));
        Assert.That(machines.ProcessesOn("desk"), Is.Empty);
    }

    [Test]
    public async Task An_agent_that_a_collection_halts_for_longer_than_the_silence_is_not_lost()
    {
        using var machines = new SshMachines().Add("A");

        using var run = Controller(machines, "run Halt -i 1 --out run --ssh A");
        await run.Says("Results:");

        var result = ResultOf(machines, "run");
        Assert.That((result.Health.Single().Lost, result.Iterations.Passed), Is.EqualTo((false, 1)), run.Output);
        Assert.That(result.Health.Single().GcPauseMs, Is.GreaterThan(10_000));
    }

    [Test]
    public async Task A_search_for_capacity_and_another_run_share_a_machine()
    {
        using var machines = new SshMachines().Add("A");

        using var search = Controller(
            machines, "capacity Knock --by instances --from 1 --to 2 -d 1s --warmup 0s --out search --ssh A --threshold", "work p50 < 1m");
        using var run = Controller(machines, $"run Knock -i 5 {Witness} --ssh A");
        await run.Exits(0);
        await Eventually.Holds(() => search.Process.HasExited, () => search.Output);

        Assert.That(machines.RequestsOn("A"), Has.Length.EqualTo(5));
        Assert.That(ResultOf(machines, "search/step-01").Iterations.Passed, Is.Positive, search.Output);
        Assert.That(machines.ProcessesOn("A"), Is.Empty);
    }

    // As a shell starts a job: in a process group of its own, with Ctrl-C not ignored.
    private static Child Controller(SshMachines machines, string line, params string[] more) => new(
        new ProcessStartInfo(
            "env", ["--default-signal=INT", "setsid", "dotnet", typeof(TestAgentApp).Assembly.Location, .. line.Split(' '), .. more])
        {
            WorkingDirectory = machines.Desk,
            Environment = { ["PATH"] = machines.SearchPath },
        });

    private static async Task<Child> UnderLoad(SshMachines machines, string host)
    {
        var run = Controller(machines, Endless, host);
        await Eventually.Holds(() => machines.RequestsOn("A").Length > 0 || run.Process.HasExited, () => run.Output);
        Assert.That(run.Process.HasExited, Is.False, run.Output);
        return run;
    }

    // It takes 10 s to notice a silence, and agents that do not end by themselves are killed 15 s later.
    private static async Task AllEnd(SshMachines machines, params string[] names)
    {
        var start = Stopwatch.GetTimestamp();
        await Eventually.Holds(
            () => !names.SelectMany(machines.ProcessesOn).Any(), () => string.Join('\n', names.SelectMany(machines.ProcessesOn)));
        TestContext.Out.WriteLine($"The last process was gone after {Stopwatch.GetElapsedTime(start)}.");
        Assert.That(Stopwatch.GetElapsedTime(start), Is.LessThan(TimeSpan.FromSeconds(30)));
    }

    private static RunResult ResultOf(SshMachines machines, string folder) =>
        JsonSerializer.Deserialize<RunResult>(File.ReadAllText(Path.Combine(machines.Desk, folder, "result.json")), ResultJson.Compact);
}

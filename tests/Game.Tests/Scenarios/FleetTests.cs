using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace Game.Tests.Scenarios;

/// <summary>The sample on several machines.</summary>
[Explicit, Category("External"), Platform("Linux")]
internal sealed class FleetTests
{
    private static readonly string Agent = Path.Combine(AppContext.BaseDirectory, "Game.Scenarios.dll");

    [Test]
    public async Task Over_SSH_each_machine_makes_half_the_requests_groups_span_machines_and_a_second_run_copies_nothing()
    {
        using var machines = new SshMachines().Add("A").Add("B");
        async Task<(int ExitCode, string Output)> Run(string line, string target)
        {
            using var program = new ChildProgram(
                ["env", "-C", machines.Desk, $"PATH={machines.SearchPath}", $"SWARM_TARGET={target}", "dotnet", Agent, .. line.Split(' ')]);
            return await program.Ended();
        }

        var first = await Run("run HttpGet --rate 10/s -d 5s --ssh A,B", SshMachines.WebServer);

        Assert.That((machines.RequestsOn("A").Length, machines.RequestsOn("B").Length), Is.EqualTo((25, 25)), first.Output);
        Assert.That(first.Output, Does.Contain("Copying"));

        // A machine has two players, so a group of four takes both. With no target, they meet on the controller's local backend.
        var second = await Run("run GroupByTickets -u 4 -i 4 --wait-timeout 1m --ssh A,B", target: "");

        Assert.That(second.ExitCode, Is.Zero, second.Output);
        Assert.That(second.Output, Does.Match("A: .*nothing to copy").And.Match("B: .*nothing to copy").And.Contain("4 passed"));
        Assert.That(machines.ProcessesOn("A").Concat(machines.ProcessesOn("B")), Is.Empty);
    }

    [Test]
    public async Task The_command_lines_of_the_Kubernetes_manifest_make_a_run()
    {
        using var machines = new SshMachines().Add("pods");
        var manifest = await File.ReadAllTextAsync(Path.Combine(AppContext.BaseDirectory, "kubernetes.yaml"));
        var replicas = int.Parse(Regex.Matches(manifest, @"replicas: (\d+)")[^1].Groups[1].Value, CultureInfo.InvariantCulture);
        var key = Path.Combine(machines.Desk, "key");

        // What the cluster would supply: addresses, names and volumes.
        string Local(string word) => word switch
        {
            "$(POD_IP)" or "swarm-silo" => "127.0.0.1",
            "/key" => key,
            "http://backend/" => SshMachines.WebServer,
            "1m" => "2s",
            _ => word,
        };
        var commands = Regex.Matches(manifest, @"args: (\[[^\]]*\])")
            .Select(match => JsonSerializer.Deserialize<string[]>(match.Groups[1].Value).Select(Local).ToArray())
            .ToDictionary(arguments => arguments[0]);
        ChildProgram Pod(string verb) =>
            new(["env", "-C", machines.Desk, "ip", "netns", "exec", machines.SpaceOf("pods"), "dotnet", Agent, .. commands[verb]]);
        Assert.That((await ChildProgram.Run("Game.Scenarios", "cluster-key", key)).ExitCode, Is.Zero);

        List<ChildProgram> services = [Pod("silo"), .. Enumerable.Range(0, replicas).Select(_ => Pod("agent"))];
        try
        {
            using var job = Pod("run");
            var (_, output) = await job.Ended();

            Assert.That(machines.RequestsOn("pods"), Has.Length.EqualTo(20), output);
        }
        finally
        {
            services.ForEach(pod => pod.Dispose());
        }
    }
}

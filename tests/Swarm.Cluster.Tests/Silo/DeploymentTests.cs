using System.Net;
using Swarm.Agent.Reports;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Silo;

[Explicit, Parallelizable(ParallelScope.All)]
internal sealed class DeploymentTests
{
    [Test, Category("External")]
    public async Task Two_silos_on_Redis_serve_a_run_over_mutual_TLS()
    {
        using var processes = new ProcessSet();
        var port = new ListenAddress(IPAddress.Loopback, 0).WithPort().Port;
        await processes.Start("redis-server", "--bind", "127.0.0.1", "--port", $"{port}", "--save", "").Says("Ready to accept");
        await processes.Swarm("cluster-key key").Exits(0);
        var flags = $"--listen 127.0.0.1:0 --redis 127.0.0.1:{port} --key key";
        var (first, second) = (await processes.Silo(flags), await processes.Silo(flags));

        // Each agent knows only one silo, so they can meet only if the two are one cluster.
        processes.Swarm($"agent --join {first.Address} --key key");
        processes.Swarm($"agent --join {second.Address} --key key");
        await processes.Swarm($"run Meet --join {first.Address},{second.Address} --key key --agents 2 -u 40 -i 40 --out run").Exits(0);

        Assert.That(processes.Files.Result("run").Iterations.Passed, Is.EqualTo(40));
    }

    [Test, Category("External"), Platform("Linux")]
    public async Task A_run_passes_across_three_network_namespaces_and_a_cut_link_makes_the_next_invalid()
    {
        using var processes = new ProcessSet();
        string[] spaces = [.. Enumerable.Range(0, 3).Select(number => $"swarm-{Environment.ProcessId}-{number}")];
        Task Ip(string line) => processes.Start("ip", line.Split(' ')).Exits(0);
        try
        {
            // The bridge is inside the first namespace, so nothing is added to this machine's own network.
            await Task.WhenAll(spaces.Select(space => Ip($"netns add {space}")));
            await Ip($"-n {spaces[0]} link add hub up type bridge");
            await Ip($"-n {spaces[0]} address add 10.77.0.1/24 dev hub");
            await Ip($"-n {spaces[0]} link set lo up");
            foreach (var number in new[] { 1, 2 })
            {
                await Ip($"-n {spaces[0]} link add port{number} up master hub type veth peer name uplink netns {spaces[number]}");
                await Ip($"-n {spaces[number]} address add 10.77.0.{number + 1}/24 dev uplink");
                await Ip($"-n {spaces[number]} link set uplink up");
            }

            await processes.Swarm("cluster-key key").Exits(0);
            await processes.Silo("--listen 10.77.0.1 --key key", spaces[0]);
            processes.Swarm("agent --join 10.77.0.1 --key key --name near", spaces[1]);
            var far = processes.Swarm("agent --join 10.77.0.1 --key key --name far", spaces[2]);
            await processes.Swarm("run Meet --join 10.77.0.1 --key key --agents 2 -u 40 -i 40", spaces[0]).Exits(0);

            var controller = processes.Swarm("run Knock --join 10.77.0.1 --key key --agents 2 -u 2 -d 3m --out cut", spaces[0]);
            await Eventually.Holds(() => far.Output.Split(" in run ").Length == 3, () => far.Output);
            await Ip($"-n {spaces[0]} link set port2 down");

            await Task.WhenAll(controller.Exits((int)Verdict.Invalid), far.Says("stops its load"));
            Assert.That(processes.Files.Result("cut").Reasons, Has.Some.Contains("Agent far was lost"));
        }
        finally
        {
            await Task.WhenAll(spaces.Select(space => processes.Start("ip", "netns", "delete", space).Process.WaitForExitAsync()));
        }
    }

    [Test, Category("External")]
    public async Task Shards_that_are_started_by_hand_split_the_load_and_merge_into_one_result()
    {
        using var processes = new ProcessSet();
        using var witness = new Witness();
        async Task Passes(string line, string folder)
        {
            var child = processes.Swarm($"{line} --out {folder}");
            Assert.That(Stalls.ExitCodeApartFrom(await child.ExitCode(), processes.Files.Result(folder).Reasons), Is.Zero, child.Output);
        }

        await Task.WhenAll(Enumerable.Range(1, 2).Select(shard =>
            Passes($"run Knock --shard {shard}/2 --rate 20/s -i 101 --seed 1 --set Together=2 {witness.Flag}", $"{shard}")));
        await Passes("report 1 2", "merged");

        Assert.That(witness.Requests.Select(request => request.Number).Order(), Is.EqualTo(Enumerable.Range(0, 101)));
        Assert.That(processes.Files.Result("merged").Iterations.Passed, Is.EqualTo(101));
    }
}

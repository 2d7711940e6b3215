using System.Diagnostics;

namespace Game.Tests.Scenarios;

[Explicit, Category("External"), NonParallelizable]
public sealed class FirewallTests
{
    [Test]
    public async Task Swarm_reports_the_share_that_nftables_drops_between_two_namespaces()
    {
        var (server, players) = ($"swarm-arena-{Environment.ProcessId}", $"swarm-players-{Environment.ProcessId}");
        try
        {
            await Ip($"netns add {server}");
            await Ip($"netns add {players}");
            await Ip($"-n {server} link add line type veth peer name line netns {players}");
            foreach (var (space, address) in new[] { (server, "10.77.0.1"), (players, "10.77.0.2") })
            {
                await Ip($"-n {space} address add {address}/24 dev line");
                await Ip($"-n {space} link set line up");
                await Ip($"-n {space} link set lo up");
            }

            await Ip($"netns exec {players} nft add table inet lossy");
            await Ip($"netns exec {players} nft add chain inet lossy in {{ type filter hook input priority 0 ; }}");
            await Ip($"netns exec {players} nft add rule inet lossy in udp sport 5000 numgen inc mod 13 0 counter drop");
            using var backend =
                ChildProgram.InNamespace(server, "Game.DevServer", "--Address=10.77.0.1", "--Port=5000", "--ExitWithParent");
            Assert.That(await backend.Process.StandardOutput.ReadLineAsync(), Does.StartWith("Listening"));

            var run = await RunReport.Of(async folder =>
            {
                string[] arguments = ["run", "Arena", "-u", "40", "-i", "40", "--target", "ws://10.77.0.1:5000/ws", "--out", folder];
                using var agent = ChildProgram.InNamespace(players, "Game.Scenarios", arguments);
                return (await agent.Ended()).ExitCode;
            });

            // Of each bot, a drop before its first update or after its last is in no sequence.
            var rules = await Ip($"netns exec {players} nft list table inet lossy");
            var dropped = long.Parse(rules.Split(' ').SkipWhile(word => word != "packets").ElementAt(1), provider: null);
            await TestContext.Out.WriteLineAsync($"nftables dropped {dropped}; Swarm counted {run["arena.Snapshot"]}");
            Assert.That(run["arena.Snapshot"].Lost, Is.InRange(dropped - 40, dropped));
            Assert.That(run["arena.Snapshot"].LostPercent, Is.InRange(6.5, 9.5));
        }
        finally
        {
            await Ip($"netns delete {server}", mustSucceed: false);
            await Ip($"netns delete {players}", mustSucceed: false);
        }
    }

    private static async Task<string> Ip(string arguments, bool mustSucceed = true)
    {
        using var ip = Process.Start(
            new ProcessStartInfo("ip", arguments.Split(' ')) { RedirectStandardOutput = true, RedirectStandardError = true });
        var output = string.Concat(await Task.WhenAll(ip.StandardOutput.ReadToEndAsync(), ip.StandardError.ReadToEndAsync()));
        await ip.WaitForExitAsync();
        Assert.That(!mustSucceed || ip.ExitCode == 0, $"ip {arguments}: {output}");
        return output;
    }
}

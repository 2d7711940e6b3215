using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The growth in peak memory from 1,000 idle users to 10,000, which leaves out what a process needs anyway.</summary>
internal sealed class IdleMeasure(Bench bench)
{
    private const int Few = 1000;
    private const int Many = 10_000;
    private static readonly TimeSpan Settling = TimeSpan.FromSeconds(2);

    public async Task Compare()
    {
        using var server = await DevServer.Start(Bench.ServerCore);
        List<(string, double)> each = [];
        foreach (var tool in bench.EachRound([.. bench.Tools.Where(tool => tool.Jobs.Contains("idle"))]))
        {
            var few = await Peak(tool, server, Few);
            each.Add((tool.Name, (await Peak(tool, server, Many) - few) / 1024.0 / (Many - Few)));
        }

        var memory = Figures.Print("Peak KiB for a further idle WebSocket user", each);
        foreach (var agent in bench.Agents)
        {
            bench.Scorecard.Add("Idle bots in the same peak memory against k6", "at least 10", agent.Name, memory.Ratio("k6", agent.Name));
        }
    }

    private async Task<long> Peak(Tool tool, DevServer server, int users)
    {
        // Swarm's bots log in and subscribe. The peers' users make one Ping, to show that they are connected.
        async Task<long> Arrived() => (await server.ReadStats()).Calls
            .Where(call => call.Key is "game.PingService/Ping" or "game.GroupService/Subscribe")
            .Sum(call => call.Value);

        var before = await Arrived();
        using var generator = new Child(Bench.GeneratorCore, tool.Command("idle", server.WebSocket, users, bench.Folder));
        await generator.WaitUntil(async () => await Arrived() >= before + users);
        await Task.Delay(Settling);
        return generator.PeakResidentBytes;
    }
}

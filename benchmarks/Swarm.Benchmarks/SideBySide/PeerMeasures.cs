using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The measures on which the generators take turns, each pinned to one core, with the server on another.</summary>
internal sealed class PeerMeasures(Bench bench)
{
    private const int BusyUsers = 100;
    private const int FewIdle = 1000;
    private const int ManyIdle = 10_000;
    private static readonly TimeSpan Settling = TimeSpan.FromSeconds(2);

    public async Task Http()
    {
        using var nginx = await Nginx.Start(Bench.ServerCore, bench.Folder);
        await Compare("http", "HTTP request", nginx.Address, nginx.CountRequests);
    }

    public async Task WebSocket()
    {
        using var server = await PingServer.Start(Bench.ServerCore);
        await Compare("ws", "WebSocket call", server.WebSocket, server.CountPings);
    }

    public async Task Grpc()
    {
        using var server = await DevServer.Start(Bench.ServerCore);
        await Compare("grpc", "gRPC call", server.Grpc, server.CountPings);
    }

    /// <summary>The growth in resident memory from 1,000 idle users to 10,000, which leaves out what a process needs anyway.</summary>
    public async Task Idle()
    {
        using var server = await DevServer.Start(Bench.ServerCore);
        List<(string, double)> each = [];
        foreach (var tool in bench.EachRound(ToolsFor("idle").ToArray()))
        {
            var growth = await Resident(tool, server, ManyIdle) - await Resident(tool, server, FewIdle);
            each.Add((tool.Name, growth / 1024.0 / (ManyIdle - FewIdle)));
        }

        Figures.Print("KiB per idle WebSocket user", each);
    }

    private IEnumerable<Tool> ToolsFor(string job) => bench.Tools.Where(tool => tool.Jobs.Contains(job));

    private async Task Compare(string job, string unit, Uri url, Func<Task<long>> count)
    {
        Func<Generator> Start(Tool tool) =>
            () => new(new Child(Bench.GeneratorCore, tool.Command(job, url, BusyUsers, bench.Folder)), count);

        var turns = await bench.InTurns([.. ToolsFor(job).Select(tool => (tool.Name, Start(tool)))]);
        Figures.Print($"µs of CPU per {unit}", turns.Select(turn => (turn.Name, turn.Work.MicrosecondsEach)));
        Figures.Print($"{unit}s a second", turns.Select(turn => (turn.Name, turn.Work.PerSecond)));
    }

    private async Task<long> Resident(Tool tool, DevServer server, int users)
    {
        // Swarm's bots log in and subscribe. The peers' users make one Ping, to show that they are connected.
        async Task<long> Arrived() => (await server.ReadStats()).Calls
            .Where(call => call.Key is "game.PingService/Ping" or "game.GroupService/Subscribe")
            .Sum(call => call.Value);

        var before = await Arrived();
        using var generator = new Child(Bench.GeneratorCore, tool.Command("idle", server.WebSocket, users, bench.Folder));
        await generator.WaitUntil(async () => await Arrived() >= before + users);
        await Task.Delay(Settling);
        return generator.ResidentBytes;
    }
}

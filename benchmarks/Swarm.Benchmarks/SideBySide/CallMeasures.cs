using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The CPU that a call takes. The generators take turns, each pinned to one core, with the server on another.</summary>
internal sealed class CallMeasures(Bench bench)
{
    private const int FewUsers = 100;
    private const int ManyUsers = 5000;

    public async Task WebSocket()
    {
        var cpu = await CompareWebSockets("ws", FewUsers);
        AgainstFloor(cpu, FewUsers, "at most 1.8");
        AgainstK6(cpu, "ws:// calls", "at least 2.5");
    }

    public async Task ManyWebSockets()
    {
        var cpu = await CompareWebSockets("ws", ManyUsers);
        AgainstFloor(cpu, ManyUsers, "at most 2.5");
        AgainstK6(cpu, $"ws:// calls of {ManyUsers:N0} bots", "at least 2.5");
    }

    public async Task SecureWebSocket() => AgainstK6(await CompareWebSockets("wss", FewUsers), "wss:// calls", "at least 2");

    public async Task Http()
    {
        using var nginx = await Nginx.Start(Bench.ServerCore, bench.Folder);
        AgainstK6(await CompareOn("http", nginx.Address, nginx.CountRequests), "HTTP requests", "at least 4.3");
    }

    public async Task Grpc()
    {
        using var server = await DevServer.Start(Bench.ServerCore);
        AgainstK6(await CompareOn("grpc", server.Grpc, server.CountPings), "gRPC calls", "at least 3.5");
    }

    private Child Start(Tool tool, string job, Uri url, int users) => new(Bench.GeneratorCore, tool.Command(job, url, users, bench.Folder));

    private Task<Figures> CompareOn(string job, Uri url, Func<Task<long>> count) =>
        Compare(job, FewUsers, tool => Task.FromResult(new Generator(Start(tool, job, url, FewUsers), count)));

    // Each generator has a responder of its own, since one process may not be allowed the descriptors for all their users.
    private Task<Figures> CompareWebSockets(string job, int users) => Compare(job, users, async tool =>
    {
        var server = await PingServer.Start(Bench.ServerCore);
        return new Generator(Start(tool, job, job == "wss" ? server.SecureWebSocket : server.WebSocket, users), server.CountPings)
        {
            OwnServer = server,
            IsConnected = async () => await server.CountConnections() >= users,
        };
    });

    private async Task<Figures> Compare(string job, int users, Func<Tool, Task<Generator>> start)
    {
        (string, int, Func<Task<Generator>>) Subject(Tool tool) => (tool.Name, tool.WarmupSeconds, () => start(tool));

        var turns = await bench.InTurns([.. bench.Tools.Where(tool => tool.Jobs.Contains(job)).Select(Subject)]);
        return Work.Print($"{job}, {users:N0} users", turns);
    }

    private void AgainstFloor(Figures cpu, int users, string target)
    {
        foreach (var agent in bench.Agents)
        {
            var ratio = cpu.Ratio(agent.Name, "floor");
            bench.Scorecard.Add($"CPU for a ws:// call against the floor, {users:N0} bots", target, agent.Name, ratio);
        }
    }

    private void AgainstK6(Figures cpu, string calls, string target)
    {
        foreach (var agent in bench.Agents)
        {
            bench.Scorecard.Add($"{calls} per CPU-second against k6", target, agent.Name, cpu.Ratio("k6", agent.Name));
        }
    }
}

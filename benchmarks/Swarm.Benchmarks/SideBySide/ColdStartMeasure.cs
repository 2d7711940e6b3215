using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>How much of its own start Swarm blames on the backend: a short run on one core, with a warm-up and without.</summary>
internal sealed class ColdStartMeasure(Bench bench)
{
    // A cold run is short and varies much, so each warm run is compared with several.
    private const int ColdRuns = 3;

    private static readonly string[] Load = ["--rate", "2000/s", "--duration", "3s"];

    public async Task Compare()
    {
        using var server = await PingServer.Start(Bench.ServerCore);
        List<(string, double)> times = [];
        foreach (var agent in bench.EachRound([.. bench.Agents]))
        {
            // The warm run is first, so that the server is warm for the others.
            var warm = await CallP99(agent, server, [.. Load, "--warmup", $"{bench.Warmup(10).TotalSeconds}s"]);
            for (var run = 0; run < ColdRuns; run++)
            {
                times.AddRange(($"{agent.Name}, warm", warm), ($"{agent.Name}, cold", await CallP99(agent, server, Load)));
            }

            times.Add(($"{agent.Name}, a single call", await CallP99(agent, server, ["--iterations", "1"])));
        }

        var figures = Figures.Print("p99 of a call at 2,000 a second for 3 s, ms", times);
        foreach (var name in bench.Agents.Select(agent => agent.Name))
        {
            bench.Scorecard.Add("Cold p99 against warm", "at most 4", name, figures.Ratio($"{name}, cold", $"{name}, warm"));
        }
    }

    private async Task<double> CallP99(Tool agent, PingServer server, string[] load)
    {
        string[] command = [.. Child.Dotnet("Game.Scenarios", agent.Build), "run", "Ping", .. load];
        using var run = new AgentRun(Bench.GeneratorCore, command, server.WebSocket, bench.NewFolder());
        var (result, _) = await run.Finish(mustPass: false);
        return result.Operations.Single(row => row.Kind == OperationKind.Call).P99Ms ?? double.NaN;
    }
}

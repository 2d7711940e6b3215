using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;
using Swarm.Results;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The measures of Swarm against itself: more bots, more requests, more cores.</summary>
internal sealed class ScaleMeasures(Bench bench)
{
    public async Task Crowd()
    {
        using var server = await DevServer.Start(cores: null);
        var (result, peak) = await RunToEnd(server.WebSocket, "Idle", "--instances", "15000", "--duration", "3s");
        var connected = result.Gauges.Single(gauge => gauge.Name == "connected").Min;
        Console.WriteLine($"\n{connected:N0} bots stayed connected and subscribed in one process, which peaked at {peak >> 20} MiB.");
    }

    public async Task InMemoryCrowd()
    {
        List<(string Size, double Cpu, double Memory)> turns = [];
        foreach (var bots in bench.EachRound(10_000, 100_000))
        {
            var generator = InMemory(Bench.BothCores, "Trickle", bots);
            using var agent = generator.Process;
            await generator.WaitForLoad();

            // The bots begin together, and their calls take a few think times to spread out evenly.
            await Task.Delay(bench.Warmup(30));
            var work = await generator.Measure(bench.Window * 3);
            turns.Add(($"{bots:N0} bots", work.MicrosecondsEach, agent.ResidentBytes / 1024.0 / bots));
        }

        Figures.Print("In memory: µs of CPU per call, a call per bot every 5 s", turns.Select(turn => (turn.Size, turn.Cpu)));
        Figures.Print("In memory: KiB per bot, of the whole process", turns.Select(turn => (turn.Size, turn.Memory)));
    }

    public async Task Cores()
    {
        var turns = await bench.InTurns(
            ("one core", Tool.DotnetWarmupSeconds, () => Task.FromResult(InMemory(Bench.GeneratorCore, "Ping", 100))),
            ("two cores", Tool.DotnetWarmupSeconds, () => Task.FromResult(InMemory(Bench.BothCores, "Ping", 100))));
        var calls = Figures.Print("In memory: calls a second", turns.Select(turn => (turn.Name, turn.Work.PerSecond)));
        bench.Scorecard.Add("Calls a second on two cores against one", "at least 1.8", "Swarm", calls.Ratio("two cores", "one core"));
    }

    public async Task Growth()
    {
        using var server = await PingServer.Start(cores: null);
        List<(string, double)> turns = [];
        foreach (var requests in bench.EachRound(200_000, 2_000_000))
        {
            turns.Add((
                $"{requests:N0} calls",
                (await RunToEnd(server.WebSocket, "Ping", "--instances", "100", "--iterations", $"{requests}")).Peak / 1048576.0));
        }

        Figures.Print("Peak MiB", turns);
    }

    public async Task Lateness()
    {
        using var server = await PingServer.Start(cores: null);
        List<(string, double)> turns = [];
        foreach (var rate in bench.EachRound("10000/s"))
        {
            var (warmup, duration) = ($"{bench.Warmup(10).TotalSeconds}s", $"{bench.Window.TotalSeconds * 3}s");
            var (result, _) = await RunToEnd(server.WebSocket, "Ping", "--rate", rate, "--warmup", warmup, "--duration", duration);
            turns.Add((rate, result.Health[0].LatenessP99Ms ?? double.NaN));
        }

        Figures.Print("Lateness of starts at p99, ms", turns);
    }

    private Generator InMemory(string cores, string scenario, int instances)
    {
        var port = Child.FreePort();
        string[] command =
        [
            .. Child.Dotnet("Swarm.Benchmarks"), "in-memory", "run", scenario, "--instances", $"{instances}", "--duration", Tool.Lifetime,
            "--set", $"Server:Port={port}", "--out", bench.NewFolder(),
        ];
        return new(new Child(cores, command), () => DevServer.CountPings(port));
    }

    private async Task<(RunResult Result, long Peak)> RunToEnd(Uri target, params string[] arguments)
    {
        using var run = new AgentRun(Bench.BothCores, [.. Child.Dotnet("Game.Scenarios"), "run", .. arguments], target, bench.NewFolder());
        return await run.Finish(mustPass: true);
    }
}

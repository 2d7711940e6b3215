using System.Text.Json;
using Swarm.Benchmarks.Processes;
using Swarm.Core.Results;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The measures of Swarm against itself: more bots, more requests, more cores.</summary>
internal sealed class ScaleMeasures(Bench bench)
{
    public async Task Crowd()
    {
        using var server = await DevServer.Start(cores: null);
        var (result, peak) = await RunToEnd(server, "Idle", "--instances", "15000", "--duration", "3s");
        var connected = result.Gauges.Single(gauge => gauge.Name == "connected").Min;
        Console.WriteLine($"\n{connected:N0} bots stayed connected and subscribed in one process, which peaked at {peak >> 20} MiB.");
    }

    public async Task InMemoryCrowd()
    {
        List<(string Size, double Cpu, double Memory)> turns = [];
        foreach (var bots in Turns(10_000, 100_000))
        {
            var port = Child.FreePort();
            using var agent = InMemory(Bench.BothCores, port, "Trickle", bots);
            var work = await bench.Measure(agent, () => DevServer.CountPings(port));
            turns.Add(($"{bots:N0} bots", work.MicrosecondsEach, agent.ResidentBytes / 1024.0 / bots));
        }

        Figures.Print("In memory: µs of CPU per call, a call per bot every 5 s", turns.Select(turn => (turn.Size, turn.Cpu)));
        Figures.Print("In memory: KiB per bot, of the whole process", turns.Select(turn => (turn.Size, turn.Memory)));
    }

    public async Task Cores()
    {
        List<(string, double)> turns = [];
        foreach (var cores in Turns(Bench.GeneratorCore, Bench.BothCores))
        {
            var port = Child.FreePort();
            using var agent = InMemory(cores, port, "Ping", 100);
            turns.Add((
                cores == Bench.BothCores ? "two cores" : "one core",
                (await bench.Measure(agent, () => DevServer.CountPings(port))).PerSecond));
        }

        Figures.Print("In memory: calls a second", turns);
    }

    public async Task Growth()
    {
        using var server = await DevServer.Start(cores: null);
        List<(string, double)> turns = [];
        foreach (var requests in Turns(200_000, 2_000_000))
        {
            turns.Add((
                $"{requests:N0} calls",
                (await RunToEnd(server, "Ping", "--instances", "100", "--iterations", $"{requests}")).Peak / 1048576.0));
        }

        Figures.Print("Peak MiB", turns);
    }

    public async Task Lateness()
    {
        using var server = await DevServer.Start(cores: null);
        List<(string, double)> turns = [];
        foreach (var rate in Turns("10000/s"))
        {
            var (result, _) = await RunToEnd(
                server, "Ping", "--rate", rate, "--warmup", $"{bench.Warmup.TotalSeconds}s", "--duration", $"{bench.Window.TotalSeconds}s");
            turns.Add((rate, result.Health[0].LatenessP99Ms ?? double.NaN));
        }

        Figures.Print("Lateness of starts at p99, ms", turns);
    }

    private IEnumerable<T> Turns<T>(params T[] subjects) => Enumerable.Repeat(subjects, bench.Rounds).SelectMany(round => round);

    private Child InMemory(string cores, int port, string scenario, int instances) => new(
        cores,
        [
            .. Child.Dotnet("Swarm.Benchmarks"), "in-memory", "run", scenario, "--instances", $"{instances}", "--duration", "180s",
            "--set", $"Server:Port={port}", "--out", bench.NewFolder(),
        ]);

    private async Task<(RunResult Result, long Peak)> RunToEnd(DevServer server, params string[] arguments)
    {
        var folder = bench.NewFolder();
        using var agent = new Child(
            Bench.BothCores,
            [.. Child.Dotnet("Game.Scenarios"), "run", .. arguments, "--target", $"{server.WebSocket}", "--out", folder]);
        var peak = await agent.Finish();
        var json = await File.ReadAllBytesAsync(Path.Combine(folder, "result.json"));
        return (JsonSerializer.Deserialize<RunResult>(json, ResultJson.Indented)!, peak);
    }
}

using System.Text.Json;
using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;
using Swarm.Results;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>
/// Bots that tick on one core, against an echo server on the other. They do not take <see cref="Turns"/>, since a suspended process
/// would make up for its ticks in a burst.
/// </summary>
internal sealed class RealtimeMeasures(Bench bench)
{
    private const int ComparedBots = 500;

    public async Task Datagrams()
    {
        using var server = await DatagramEcho.Start(Bench.ServerCore);
        List<(string, double)> cpu = [], allocated = [];
        for (var round = 0; round < bench.Rounds; round++)
        {
            using (var bare = new Child(
                Bench.GeneratorCore, [.. Child.Dotnet("Swarm.Benchmarks"), "bare-udp", $"{server.Address}", $"{ComparedBots}"]))
            {
                cpu.Add(("bare .NET", (await Measure(bare, server)).MicrosecondsEach));
            }

            var (work, result) = await RunSwarm(server, ComparedBots);
            cpu.Add(("Swarm", work.MicrosecondsEach));
            allocated.Add(("Swarm", result.Gauges.Single(gauge => gauge.Name == Ticking.Allocated).Last));
        }

        Figures.Print($"UDP, {ComparedBots:N0} bots at 30 Hz: µs of CPU per tick, send and receive", cpu);
        Figures.Print("Bytes allocated per tick, send and receive", allocated);
    }

    public async Task Ticks()
    {
        using var server = await DatagramEcho.Start(Bench.ServerCore);
        List<(string Size, double Lateness, double Cpu)> turns = [];
        foreach (var bots in bench.EachRound(250, 500, 1000, 1500, 2000))
        {
            var (work, result) = await RunSwarm(server, bots);
            var lateness = result.Operations.Single(row => row.Kind == OperationKind.Tick).P99Ms ?? double.NaN;
            turns.Add(($"{bots:N0} bots", lateness, 100 * work.Cpu / work.Elapsed));
        }

        Figures.Print("30 Hz on one core: lateness of ticks at p99, ms", turns.Select(turn => (turn.Size, turn.Lateness)));
        Figures.Print("30 Hz on one core: % of it used", turns.Select(turn => (turn.Size, turn.Cpu)));
    }

    private async Task<Work> Measure(Child process, DatagramEcho server)
    {
        var generator = new Generator(process, server.Count);
        await generator.WaitForLoad();
        await Task.Delay(bench.Warmup);
        return await generator.Measure(bench.Window);
    }

    private async Task<(Work Work, RunResult Result)> RunSwarm(DatagramEcho server, int bots)
    {
        var (folder, warmup) = (bench.NewFolder(), $"{bench.Warmup.TotalSeconds}s");
        string[] command =
        [
            .. Child.Dotnet("Swarm.Benchmarks"), "in-memory", "run", nameof(Ticking), "--target", $"{server.Address}", "--out", folder,
            "--instances", $"{bots}", "--warmup", warmup, "--duration", $"{bench.Window.TotalSeconds + 3}s", "--set", $"Settle={warmup}",
        ];
        using var agent = new Child(Bench.GeneratorCore, command);
        var work = await Measure(agent, server);

        // A run with too many bots is invalid, and its figures are wanted all the same.
        await agent.WaitUntil(() => Task.FromResult(agent.HasExited));
        var json = await File.ReadAllBytesAsync(Path.Combine(folder, "result.json"));
        return (work, JsonSerializer.Deserialize<RunResult>(json, ResultJson.Indented)!);
    }
}

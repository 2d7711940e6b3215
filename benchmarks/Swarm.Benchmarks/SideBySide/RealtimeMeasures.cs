using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>Bots that tick on one core, against an echo server on the other.</summary>
internal sealed class RealtimeMeasures(Bench bench)
{
    private const int ComparedBots = 1000;
    private const int Step = 250;
    private const int TooManyBots = 4000;
    private const double MaxLatenessMs = 2;

    // They leave part of their core to the compiler, so they are warm sooner than a generator that calls in a loop.
    private const int WarmupSeconds = 12;

    // On one core the compiler holds ticks up for half a minute, and one collection would decide the p99 of a few seconds.
    private const int LatenessWarmupSeconds = 30;
    private const int WindowsOfLateness = 6;

    private static readonly string[] Self = Child.Dotnet("Swarm.Benchmarks");
    private static readonly string[] RunTicking = [.. Self, "in-memory", "run", nameof(Ticking)];

    public async Task Datagrams()
    {
        using var server = await DatagramEcho.Start(Bench.ServerCore);
        Task<Generator> Start(string[] command) => Task.FromResult(new Generator(new Child(Bench.GeneratorCore, command), server.Count));

        var (address, bots) = ($"{server.Address}", $"{ComparedBots}");
        var turns = await bench.InTurns(
            ("bare", WarmupSeconds / 2, () => Start([.. Self, "bare-udp", address, bots])),
            ("Swarm", WarmupSeconds, () => Start(
                [.. RunTicking, "--target", address, "--instances", bots, "--duration", Tool.Lifetime, "--out", bench.NewFolder()])));
        var cpu = Work.Print($"UDP ticks of {ComparedBots:N0} bots at 30 Hz", turns);
        bench.Scorecard.Add("CPU for a tick and its echo against a bare .NET loop", "at most 1.3", "Swarm", cpu.Ratio("Swarm", "bare"));
    }

    /// <summary>Finds by bisection how many bots one core holds.</summary>
    public async Task Ticks()
    {
        using var server = await DatagramEcho.Start(Bench.ServerCore);
        Console.WriteLine("\n| Bots at 30 Hz on one core | Lateness of ticks at p99, ms | % of the core used | Bytes allocated a tick |");
        Console.WriteLine("|--:|--:|--:|--:|");
        var (held, tooMany) = (0, TooManyBots);
        while (tooMany - held > Step)
        {
            var bots = (held + tooMany) / 2;
            (held, tooMany) = await Holds(server, bots) ? (bots, tooMany) : (held, bots);
        }

        Console.WriteLine($"\nOne core held {held:N0} bots with ticks under {MaxLatenessMs} ms late at p99, in steps of {Step}.");
    }

    private async Task<bool> Holds(DatagramEcho server, int bots)
    {
        var (warmup, window) = (bench.Warmup(LatenessWarmupSeconds), bench.Window * WindowsOfLateness);
        string[] command =
        [
            .. RunTicking, "--instances", $"{bots}", "--warmup", $"{warmup.TotalSeconds}s", "--set", $"Settle={warmup.TotalSeconds}s",
            "--duration", $"{window.TotalSeconds + 1}s",
        ];
        using var run = new AgentRun(Bench.GeneratorCore, command, server.Address, bench.NewFolder());
        var generator = new Generator(run.Process, server.Count);
        await generator.WaitForLoad();
        await Task.Delay(warmup);
        var work = await generator.Measure(window);
        var (result, _) = await run.Finish(mustPass: false);
        var lateness = result.Operations.Single(row => row.Kind == OperationKind.Tick).P99Ms;
        var allocated = result.Gauges.Single(gauge => gauge.Name == Ticking.Allocated).Last;
        Console.WriteLine($"| {bots:N0} | {lateness:0.00} | {work.PercentOfCore:0} | {allocated:0.0} |");
        return lateness < MaxLatenessMs;
    }
}

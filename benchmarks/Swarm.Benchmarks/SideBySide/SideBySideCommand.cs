using System.CommandLine;
using System.ComponentModel;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>Runs Swarm and its peers against the same loopback servers, in turns, and prints medians, ranges and ratios.</summary>
internal static class SideBySideCommand
{
    private static readonly Dictionary<string, Func<Bench, Task>> Measures = new()
    {
        ["ws"] = bench => new PeerMeasures(bench).WebSocket(),
        ["http"] = bench => new PeerMeasures(bench).Http(),
        ["grpc"] = bench => new PeerMeasures(bench).Grpc(),
        ["idle"] = bench => new PeerMeasures(bench).Idle(),
        ["crowd"] = bench => new ScaleMeasures(bench).Crowd(),
        ["memory-crowd"] = bench => new ScaleMeasures(bench).InMemoryCrowd(),
        ["cores"] = bench => new ScaleMeasures(bench).Cores(),
        ["growth"] = bench => new ScaleMeasures(bench).Growth(),
        ["lateness"] = bench => new ScaleMeasures(bench).Lateness(),
        ["udp"] = bench => new RealtimeMeasures(bench).Datagrams(),
        ["ticks"] = bench => new RealtimeMeasures(bench).Ticks(),
    };

    public static Task<int> Run(string[] args)
    {
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var measures = new Argument<string[]>("measures") { DefaultValueFactory = _ => [.. Measures.Keys] }
            .AcceptOnlyFromAmong([.. Measures.Keys]);
        var tools = new Option<string[]>("--tool") { Description = "Repeatable. The default is all of them." }
            .AcceptOnlyFromAmong([.. Tool.All.Select(tool => tool.Name)]);
        var (rounds, warmup, window) = (Count("--rounds", 3), Count("--warmup-seconds", 10), Count("--seconds", 4));
        var command = new RootCommand(
            "Measures Swarm beside k6, Locust, wrk and a bare .NET client. It needs Linux, two cores and those programs.")
        {
            measures, tools, rounds, warmup, window,
        };
        command.SetAction((parsed, _) => Run(
            parsed.GetRequiredValue(measures),
            new Bench(
                [.. Tool.All.Where(tool => parsed.GetValue(tools) is not { Length: > 0 } chosen || chosen.Contains(tool.Name))],
                parsed.GetValue(rounds),
                TimeSpan.FromSeconds(parsed.GetValue(warmup)),
                TimeSpan.FromSeconds(parsed.GetValue(window)),
                Directory.CreateTempSubdirectory("swarm-bench").FullName)));
        return command.Parse(args).InvokeAsync();
    }

    private static Option<int> Count(string name, int standard) => new(name)
    {
        DefaultValueFactory = _ => standard,
        Validators =
        {
            given =>
            {
                if (given.Tokens is [var token]
                    && !(int.TryParse(token.Value, CultureInfo.InvariantCulture, out var value) && value is >= 1 and <= 60))
                {
                    given.AddError($"{name} must be from 1 to 60.");
                }
            },
        },
    };

    private static async Task<int> Run(string[] measures, Bench bench)
    {
        Console.WriteLine(
            $"{RuntimeInformation.OSDescription}, {RuntimeInformation.FrameworkDescription}, {Environment.ProcessorCount} cores");
        var exitCode = 0;
        foreach (var measure in measures)
        {
            try
            {
                await Measures[measure](bench);
            }
            catch (Exception error) when (error is IOException or Win32Exception or HttpRequestException)
            {
                await Console.Error.WriteLineAsync($"\n{measure} was not measured: {error.Message}");
                exitCode = 1;
            }
        }

        Directory.Delete(bench.Folder, recursive: true);
        return exitCode;
    }
}

using System.CommandLine;
using System.CommandLine.Parsing;
using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>Runs Swarm and its peers against the same loopback servers, in turns, and prints medians, ranges and ratios.</summary>
internal static class SideBySideCommand
{
    private static readonly Dictionary<string, Func<Bench, Task>> Measures = new()
    {
        ["ws"] = bench => new CallMeasures(bench).WebSocket(),
        ["ws-5000"] = bench => new CallMeasures(bench).ManyWebSockets(),
        ["wss"] = bench => new CallMeasures(bench).SecureWebSocket(),
        ["http"] = bench => new CallMeasures(bench).Http(),
        ["grpc"] = bench => new CallMeasures(bench).Grpc(),
        ["idle"] = bench => new IdleMeasure(bench).Compare(),
        ["cold"] = bench => new ColdStartMeasure(bench).Compare(),
        ["signalr"] = bench => new SignalRMeasure(bench).Compare(),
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
        var measures = new Argument<string[]>("measures")
        {
            DefaultValueFactory = _ => ["ws", "ws-5000", "wss", "http", "grpc", "idle", "cold", "cores"],
        }.AcceptOnlyFromAmong([.. Measures.Keys]);
        var tools = new Option<string[]>("--tool") { Description = "Repeatable.", DefaultValueFactory = _ => ["Swarm", "floor", "k6"] }
            .AcceptOnlyFromAmong([.. Tool.All.Select(tool => tool.Name)]);
        var agents = new Option<Tool[]>("--agent")
        {
            Description = "Repeatable. Another build of the sample agents, which takes part as a further tool.",
            HelpName = "NAME=DIR",
            CustomParser = ParseAgents,
        };
        var rounds = Count("--rounds", 1, "How many times each generator is started.");
        var warmup = Count("--warmup-seconds", 60, "The most that a generator may warm up for. It takes no more than it needs.");
        var window = Count("--seconds", 5, "How long each generator is measured for in a round.");
        var command = new RootCommand("Measures Swarm beside other load generators. It needs Linux, two cores, nginx and those programs.")
        {
            measures, tools, agents, rounds, warmup, window,
        };
        command.SetAction((parsed, _) => Run(
            parsed.GetRequiredValue(measures),
            new Bench(
                [.. Tool.All.Where(tool => parsed.GetRequiredValue(tools).Contains(tool.Name)), .. parsed.GetValue(agents) ?? []],
                parsed.GetValue(rounds),
                TimeSpan.FromSeconds(parsed.GetValue(warmup)),
                TimeSpan.FromSeconds(parsed.GetValue(window)),
                Directory.CreateTempSubdirectory("swarm-bench").FullName)));
        return command.Parse(args).InvokeAsync();
    }

    private static Tool[] ParseAgents(ArgumentResult given)
    {
        List<Tool> agents = [];
        foreach (var text in given.Tokens.Select(token => token.Value))
        {
            if (text.Split('=', 2) is not [{ Length: > 0 } name, var folder] || !Directory.Exists(folder))
            {
                given.AddError($"--agent \"{text}\" is not NAME=DIR. Give a name, and the folder of a build of the sample agent.");
            }
            else if (Tool.All.Concat(agents).Any(tool => tool.Name == name))
            {
                given.AddError($"--agent \"{text}\" has the name of another tool. Choose another name.");
            }
            else
            {
                agents.Add(Tool.Agent(name, folder));
            }
        }

        return [.. agents];
    }

    private static Option<int> Count(string name, int standard, string description) => new(name)
    {
        Description = description,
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
                var clock = Stopwatch.StartNew();
                await Measures[measure](bench);
                Console.WriteLine($"\n{measure} took {clock.Elapsed.TotalSeconds:0} s.");
            }
            catch (Exception error) when (error is IOException or Win32Exception or HttpRequestException)
            {
                await Console.Error.WriteLineAsync($"\n{measure} was not measured: {error.Message}");
                exitCode = 1;
            }
        }

        bench.Scorecard.Print();
        Directory.Delete(bench.Folder, recursive: true);
        return exitCode;
    }
}

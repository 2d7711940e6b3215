using System.Diagnostics;
using System.Net;
using System.Text.Json;
using Swarm.Agent.Planning;
using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;
using Swarm.Results;

namespace Swarm.Benchmarks.LargeRuns;

/// <summary>
/// Holds a crowd of bots on loopback sockets for 40 s, with as many agents and responders as this machine's limits call for. It passes
/// if the run does, and the responders have counted one call for each bot.
/// </summary>
internal static class LargeRunCommand
{
    public static SwarmApp App => new SwarmApp().AddScenarios(typeof(Stay).Assembly).UseCluster();

    /// <param name="bots">How many.</param>
    /// <param name="flags">More flags for <c>run</c>.</param>
    public static async Task<int> Run(int bots, string[] flags)
    {
        if (SocketBudget.OfThisMachine is not { Descriptors: { } descriptors, Ports: { } ports })
        {
            await Console.Error.WriteLineAsync("large-run needs Linux, where every address of 127.0.0.0/8 is loopback.");
            return 2;
        }

        // Each responder has an address of its own, which takes the place of a source address: it can be reached from every port.
        var agents = SocketBudget.ProcessesFor(bots, descriptors);
        var addresses = Enumerable.Range(1, (int)Math.Max(agents, SocketBudget.SourceAddressesFor(2L * bots, ports)))
            .Select(number => IPAddress.Parse($"127.0.1.{number}")).ToList();
        var (port, clock) = (Child.FreePort(), Stopwatch.StartNew());
        var folder = Directory.CreateTempSubdirectory("swarm-large-run-").FullName;
        var responders = await Task.WhenAll(
            addresses.Select(address => PingServer.Start(cores: null, new IPEndPoint(address, port), spins: false)));
        try
        {
            var exit = await App.Run(
            [
                "run", nameof(Stay), "--instances", $"{bots}", "--duration", "40s", "--threshold", $"connected min >= {bots}",
                "--local-agents", $"{agents}", "--target", $"ws://responder.test:{port}/ws",
                "--resolve", $"responder.test:{port}:{string.Join(',', addresses)}", "--out", folder, .. flags,
            ]);
            if (exit == 2)
            {
                return exit;
            }

            var calls = (await Task.WhenAll(responders.Select(responder => responder.CountPings()))).Sum();
            var json = await File.ReadAllBytesAsync(Path.Combine(folder, "result.json"));
            var memory = JsonSerializer.Deserialize<RunResult>(json, ResultJson.Indented)!.Health.Sum(agent => agent.PeakMemoryBytes);
            Console.WriteLine(
                $"\n{bots:N0} bots on {Figures.Count(agents, "agent")}, whose peaks add up to {memory >> 20:N0} MiB. "
                + $"The responders counted {calls:N0} calls. {clock.Elapsed.TotalSeconds:0} s from start to result.");
            return exit == 0 && calls != bots ? 1 : exit;
        }
        finally
        {
            Array.ForEach(responders, responder => responder.Dispose());
        }
    }
}

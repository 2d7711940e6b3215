using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Processes;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>What Swarm adds to a client library: 1,000 SignalR bots, beside the same clients in a bare loop.</summary>
internal sealed class SignalRMeasure(Bench bench)
{
    private const string Bare = "bare";

    public async Task Compare()
    {
        var (port, self) = (Child.FreePort(), Child.Dotnet("Swarm.Benchmarks"));
        var hub = $"http://127.0.0.1:{port}/lobby";
        using var server = new Child(Bench.ServerCore, [.. self, "signalr-hub", $"{port}"]);
        async Task<long> Count() => long.Parse(await Loopback.Http.GetStringAsync($"http://127.0.0.1:{port}/calls"), provider: null);
        await server.WaitUntil(async () => await Count() >= 0);

        (string, int, Func<Task<Generator>>) Subject(string name, string[] command) =>
            (name, Tool.DotnetWarmupSeconds, () => Task.FromResult(new Generator(new Child(Bench.GeneratorCore, command), Count)));

        var agents = bench.Agents.Select(agent => Subject(agent.Name, [
            .. Child.Dotnet("Libraries.Scenarios", agent.Build), "run", "HubEcho", "--instances", $"{BareSignalR.Clients}",
            "--duration", Tool.Lifetime, "--target", hub, "--out", bench.NewFolder(),
        ]));
        var cpu = Work.Print("SignalR calls", await bench.InTurns([Subject(Bare, [.. self, "bare-signalr", hub]), .. agents]));
        foreach (var agent in bench.Agents)
        {
            bench.Scorecard.Add("CPU for a SignalR call against a bare loop", "at most 1.2", agent.Name, cpu.Ratio(agent.Name, Bare));
        }
    }
}

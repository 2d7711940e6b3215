using Libraries.Scenarios.SignalR;
using Microsoft.AspNetCore.SignalR.Client;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>What Swarm adds to a client library: 1,000 SignalR bots, beside the same clients in a bare loop.</summary>
internal static class SignalRMeasure
{
    private const int Clients = 1000;

    public static async Task<int> Compare()
    {
        var (port, self) = (Child.FreePort(), Child.Dotnet("Swarm.Benchmarks"));
        var (hub, results) = ($"http://127.0.0.1:{port}/lobby", Directory.CreateTempSubdirectory("swarm-signalr-"));
        using var server = new Child(Bench.ServerCore, [.. self, "signalr", "hub", $"{port}"]);
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        async Task<long> Count() => long.Parse(await http.GetStringAsync($"http://127.0.0.1:{port}/calls"), provider: null);
        Generator Start(string[] command) => new(new Child(Bench.GeneratorCore, command), Count);
        await server.WaitUntil(async () => await Count() >= 0);

        string[] agent = [.. Child.Dotnet("Libraries.Scenarios"), "run", "HubEcho", "-u", $"{Clients}", "-d", "10m", "--target", hub];
        var turns = await new Bench([], Rounds: 1, TimeSpan.FromSeconds(20), TimeSpan.FromSeconds(8), results.FullName).InTurns(
            ("Bare loop", () => Start([.. self, "signalr", "bare", hub])),
            ("Swarm", () => Start([.. agent, "--out", results.FullName])));
        Figures.Print("µs of CPU per SignalR call", turns.Select(turn => (turn.Name, turn.Work.MicrosecondsEach)));
        Figures.Print("SignalR calls a second", turns.Select(turn => (turn.Name, turn.Work.PerSecond)));
        results.Delete(recursive: true);
        return 0;
    }

    public static async Task<int> Serve(int port)
    {
        await using var server = await LobbyServer.Start(port);
        await Console.In.ReadToEndAsync();
        return 0;
    }

    public static async Task<int> RunBare(string hub)
    {
        var clients = Enumerable.Range(0, Clients).Select(_ => new HubConnectionBuilder().WithUrl(hub).Build()).ToList();
        await Parallel.ForEachAsync(
            clients, new ParallelOptions { MaxDegreeOfParallelism = 100 }, (client, token) => new(client.StartAsync(token)));
        await Task.WhenAll(clients.Select(async client =>
        {
            while (true)
            {
                await client.InvokeAsync<string>("Echo", "hello");
            }
        }));
        return 0;
    }
}

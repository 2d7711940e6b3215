using BenchmarkDotNet.Attributes;
using Game.Bots;
using Game.Protocol;
using Game.Scenarios;
using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Servers;

namespace Swarm.Benchmarks.Micro;

/// <summary>Workers that each make ten pings over loopback, on a connection of their own, to a backend in another process.</summary>
public class PingBenchmarks
{
    private const int Calls = 10;

    private DevServer? _server;
    private PingService.PingServiceClient[] _clients = [];
    private Instances? _instances;

    [Params(10, 100, 1000)]
    public int Workers { get; set; }

    [GlobalSetup(Target = nameof(BareGrpc))]
    public async Task OpenBare()
    {
        var server = await StartServer();
        _clients = [.. Enumerable.Range(0, Workers).Select(_ => BareClient.OpenGrpc(server.Grpc))];
        await WarmUp(BareGrpc);
    }

    [GlobalSetup(Target = nameof(ScenariosOnGrpc))]
    public async Task OpenGrpc() => await Open((await StartServer()).Grpc);

    [GlobalSetup(Target = nameof(ScenariosOnTheChannel))]
    public async Task OpenChannel() => await Open((await StartServer()).WebSocket);

    [GlobalCleanup]
    public void Close()
    {
        using (_server)
        {
            _instances?.Close();
        }
    }

    [Benchmark(Baseline = true)]
    public Task BareGrpc() => Task.WhenAll(_clients.Select(client => Task.Run(async () =>
    {
        for (var i = 0; i < Calls; i++)
        {
            await client.PingAsync(PingFrame.Message);
        }
    })));

    [Benchmark]
    public Task ScenariosOnGrpc() => _instances!.Iterate();

    [Benchmark]
    public Task ScenariosOnTheChannel() => _instances!.Iterate();

    // The server is new for each case, and needs longer than BenchmarkDotNet's warm-up to compile its code.
    private static async Task WarmUp(Func<Task> work)
    {
        for (var warm = Task.Delay(TimeSpan.FromSeconds(4)); !warm.IsCompleted;)
        {
            await work();
        }
    }

    private async Task<DevServer> StartServer() => _server = await DevServer.Start(cores: null);

    private Task Open(Uri target) => WarmUp((_instances = new Instances(Workers, () => new Pinging(), target)).Iterate);

    private sealed class Pinging : GameScenario
    {
        private GameClient _client = null!;

        public override Task SetUp(ISwarmAgent swarm) => (_client = SpawnClient()).Connection.Connect();

        public override async Task Run(ISwarmAgent swarm)
        {
            for (var i = 0; i < Calls; i++)
            {
                await _client.Ping.Send();
            }
        }
    }
}

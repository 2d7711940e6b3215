using System.Net;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Display;
using Swarm.Cluster.Agents;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Silo;
using Swarm.Cluster.TestAgent;
using Swarm.Core.Timing;

namespace Swarm.Cluster.Tests.Support;

/// <summary>A silo and agents in the test's own process, joined by real sockets.</summary>
internal sealed class HostedCluster : IDisposable
{
    private readonly CancellationTokenSource _leaving = new();
    private readonly List<Task> _agents = [];
    private readonly SiloHost _silo;
    private readonly ClusterConnection _connection;

    public HostedCluster(ClusterKey key = null)
    {
        key ??= KeyFolder.ReadOrCreate(KeyFolder.Personal);
        _silo = SiloHost.Start(new SiloOptions(new IPEndPoint(IPAddress.Loopback, 0), key), default);
        _connection = ClusterConnection.Open([HostAddress.Parse(Address)], key, default);
    }

    public static CodeStamp Code { get; } = CodeStamp.Of(TestAgentApp.Create().Definition);

    public Scratch Files { get; } = new();

    public string Address => _silo.Address.ToString();

    public IGrainFactory Grains => _connection.Grains;

    /// <summary>Runs a command line in this process.</summary>
    public static Task<(int Exit, string Output)> Command(string line, CancellationToken interrupted = default) => DedicatedThread.Run(() =>
    {
        var output = new StringWriter();
        var runner = new CommandRunner(
            TestAgentApp.Create().Definition, new Terminal(output, output), new Dictionary<string, string>());
        return (runner.Run(line.Split(' '), interrupted), output.ToString());
    });

    public void AddAgent(string name, CodeStamp code = null, TimeProvider time = null)
    {
        var app = TestAgentApp.Create().ConfigureServices(SteadyMachine.Add)
            .ConfigureServices(services => services.AddSingleton(time ?? TimeProvider.System));
        var setup = new AgentSetup(
            app.Definition, _connection, new Terminal(TextWriter.Null, TextWriter.Null), Files["parts"])
        { Leaving = _leaving.Token };
        _agents.Add(DedicatedThread.Run(() => ClusterAgent.Serve(setup, name, code ?? Code)));
    }

    public Task<(int Exit, string Output)> Run(string folder, string arguments, CancellationToken interrupted = default) =>
        Command($"run {arguments} --join {Address} --out {Files[folder]}", interrupted);

    public void Dispose()
    {
        _leaving.Cancel();
        Task.WaitAll(_agents);
        _connection.Dispose();
        _silo.Dispose();
        Files.Dispose();
    }
}

using System.Net;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using Perfolizer.Horology;
using Swarm.Agent.Hosting;
using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.LargeRuns;
using Swarm.Benchmarks.Servers;
using Swarm.Benchmarks.SideBySide;

// The bare client gets what an agent gets.
BufferPool.Enlarge();
return args switch
{
    ["side-by-side", .. var rest] => await SideBySideCommand.Run(rest),
    ["bare", var mode, var url, var users] => await BareClient.Run(mode, new Uri(url), int.Parse(users, provider: null)),
    ["floor", var url, var users] => Floor.Run(new Uri(url), int.Parse(users, provider: null)),
    ["bare-udp", var url, var users] => BareDatagrams.Run(new Uri(url), int.Parse(users, provider: null)),
    ["udp-echo", var port] => DatagramEcho.Run(int.Parse(port, provider: null)),
    ["ping-server", var address, var spins] => new PingResponder().Run(IPEndPoint.Parse(address), bool.Parse(spins)),
    ["large-run", var bots, .. var rest] => await LargeRunCommand.Run(int.Parse(bots, provider: null), rest),
    ["agent", ..] => await LargeRunCommand.App.Run(args),
    ["signalr-hub", var port] => await SignalRHub.Run(int.Parse(port, provider: null)),
    ["bare-signalr", var url] => await BareSignalR.Run(url),
    ["in-memory", .. var rest] => await InMemoryAgent.Run(rest),
    _ => RunMicro(args),
};

// In this process, so that the benchmarks need no second build, and run with an agent's runtime settings.
static int RunMicro(string[] args)
{
    var job = Job.Default.WithToolchain(InProcessEmitToolchain.Instance)
        .WithIterationTime(TimeInterval.FromMilliseconds(150)).WithWarmupCount(10).WithIterationCount(20);
    var config = DefaultConfig.Instance.AddJob(job).AddDiagnoser(MemoryDiagnoser.Default);
    var summaries = BenchmarkSwitcher.FromAssembly(typeof(BareClient).Assembly).Run(args is [] ? ["--filter", "*"] : args, config);
    return summaries.Any(summary => summary.HasCriticalValidationErrors || summary.Reports.Any(report => !report.Success)) ? 1 : 0;
}

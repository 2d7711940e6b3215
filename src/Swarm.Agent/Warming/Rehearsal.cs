using System.Text.Json;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Instances;
using Swarm.Core.Runs;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Agent.Warming;

/// <summary>
/// A tiny run whose only purpose is that its code has run once. It has services, a seed and figures of its own, and makes no spans, so it
/// shares nothing with the user's run but the compiled code. Its methods block.
/// </summary>
internal sealed class Rehearsal(WirePath? path) : IScenarioSource
{
    // The second takes the paths on which a connection is open already.
    private const int Iterations = 2;

    public static RunResult Of(WirePath path)
    {
        using var responder = path.StartResponder();
        return new Rehearsal(path).Run(new LoopingPlan { Iterations = Iterations }, transport =>
        {
            transport.Target = new UriBuilder(path.Scheme, "127.0.0.1", responder.Port).Uri;
            (transport.Http2, transport.Tls.Insecure) = (path.IsHttp2, true);
        });
    }

    /// <summary>The pacing of starts, and what is done with the figures every second while the load goes on.</summary>
    public static RunResult OfEngine()
    {
        var result = new Rehearsal(path: null).Run(new RatePlan(perSecond: 1000) { Iterations = Iterations }, configure: null);
        JsonSerializer.Serialize(Stream.Null, result, ResultJson.Compact);
        return result;
    }

    /// <summary>The writing of snapshots, which only a part of a larger run does. One is due just as its clock starts.</summary>
    public static RunResult OfSnapshots() => new Rehearsal(path: null).Run(
        new LoopingPlan { Iterations = Iterations },
        configure: null,
        snapshot => JsonSerializer.SerializeToUtf8Bytes(new JournalEntry(snapshot), ResultJson.Compact));

    public ScenarioFactory Resolve(ScenarioPlan plan) => new(typeof(StandIn), () => new StandIn(path));

    private RunResult Run(LoadPlan load, Action<TransportOptions>? configure, Action<IntervalSnapshot>? write = null)
    {
        var plan = new RunPlan
        {
            Seed = 0,
            Scenarios = [new ScenarioPlan(nameof(StandIn), load)],
            Thresholds = [$"{nameof(StandIn)} p99 < 1m"],
        };
        using var services = new ServiceCollection().AddSwarmBots().AddSwarmTransport(configure).BuildServiceProvider();
        var host = new LocalLoadHost(services, plan, this, new LoadHostOptions { IsTraced = false });
        var controller = new RunController(plan, host);
        controller.SnapshotReceived += write;
        return controller.Run().GetAwaiter().GetResult();
    }
}

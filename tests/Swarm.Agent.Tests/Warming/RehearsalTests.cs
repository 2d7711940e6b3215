using System.Collections.Concurrent;
using System.Diagnostics;
using Swarm.Agent.Warming;
using Swarm.Agent.Warming.Compiling;

namespace Swarm.Agent.Tests.Warming;

internal sealed class RehearsalTests
{
    [TestCase("ws", Traffic.Streams, false)]
    [TestCase("wss", Traffic.Calls, false)]
    [TestCase("ws", Traffic.Messages, false)]
    [TestCase("tcp", Traffic.Streams, false)]
    [TestCase("tcps", Traffic.Messages, false)]
    [TestCase("udp", Traffic.Messages, false)]
    [TestCase("grpc", Traffic.Streams, false)]
    [TestCase("grpcs", Traffic.Calls, false)]
    [TestCase("http", Traffic.Calls, false)]
    [TestCase("https", Traffic.Calls, false)]
    [TestCase("http", Traffic.Calls, true)]
    [TestCase("https", Traffic.Calls, true)]
    public void Every_transport_is_rehearsed_from_its_connect_to_its_answers(string scheme, Traffic traffic, bool isHttp2)
    {
        var result = Rehearsal.Of(new WirePath(scheme, traffic, isHttp2));

        Assert.That((result.Iterations.Passed, result.Failures.Count), Is.EqualTo((2L, 0)), string.Join(' ', result.Reasons));
        Assert.That(result.Operations.Select(row => row.Kind), Does.Contain(OperationKind.Connect).And.Contain(OperationKind.Call));
    }

    [Test]
    public void The_engine_is_rehearsed_with_no_connection([Values] bool writesSnapshots)
    {
        var result = writesSnapshots ? Rehearsal.OfSnapshots() : Rehearsal.OfEngine();

        Assert.That(result.Iterations.Passed, Is.EqualTo(2));
        Assert.That(result.Operations.Select(row => row.Kind), Does.Not.Contain(OperationKind.Connect));
    }

    [Test]
    public void A_rehearsal_makes_no_spans()
    {
        var names = new ConcurrentBag<string>();
        using var listener = new ActivityListener
        {
            ShouldListenTo = source => source.Name == "Swarm",
            Sample = (ref _) => ActivitySamplingResult.AllData,
            ActivityStarted = span => names.Add(span.OperationName),
        };
        ActivitySource.AddActivityListener(listener);

        var rehearsed = Rehearsal.Of(new WirePath("ws", Traffic.Streams)).Operations.Select(row => row.Name).ToList();

        Assert.That(rehearsed, Does.Contain("StandIn/Echo").And.Contain("Player.Play"));
        Assert.That(names, Has.None.Contains("StandIn").And.None.EqualTo("Player.Play"));
    }

    [TestCase(typeof(Idle), "wss Calls")]
    [TestCase(typeof(Browsing), "wss Calls, https Calls")]
    [TestCase(typeof(InAMatch), "wss Calls, wss Messages, udp Messages")]
    public void The_paths_follow_from_the_targets_and_from_what_the_code_calls(Type code, string expected)
    {
        var paths = WirePath.Of(new TransportOptions { Target = new Uri("wss://game.test/ws") }, Precompiler.Compile([code], []));

        Assert.That(string.Join(", ", paths.Select(path => $"{path.Scheme} {path.Traffic}")), Is.EqualTo(expected));
    }

    private sealed class Idle : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    private sealed class Browsing(BotConnection connection) : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm) => await connection.Http.GetStringAsync("news");
    }

    private sealed class InAMatch(BotConnection connection, MessageCodec<string, string> codec) : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm) => await connection.To("match").Open(codec);
    }
}

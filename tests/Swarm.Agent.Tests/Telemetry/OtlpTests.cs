using Swarm.Abstractions;
using Swarm.Agent.Tests.Support;
using Span = Swarm.Agent.Tests.Telemetry.OtlpReceiver.Span;

namespace Swarm.Agent.Tests.Telemetry;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class OtlpTests
{
    private const string Agent = "Game.Scenarios";
    private const string Server = "Game.DevServer";

    [Test]
    public async Task A_bots_id_leads_to_one_trace_from_the_iteration_down_to_the_grain_on_every_transport()
    {
        using var scratch = new Scratch();
        using var collector = new OtlpReceiver();
        using var server = ChildProcess.Sample(Server, ["--ExitWithParent"], collector.Variables);
        var urls = (await Poll.Until(() => server.Lines.FirstOrDefault(line => line.StartsWith("Listening on", StringComparison.Ordinal))))
            .Split(' ');
        using var overWebSocket = ChildProcess.Sample(
            Agent, ["run", "AccountAndProfile", "--target", urls[2], "--target", $"http={urls[3]}", "--out", scratch["ws"]],
            collector.Variables);
        using var overGrpc =
            ChildProcess.Sample(Agent, ["run", "GroupInvite", "--target", urls[4], "--out", scratch["grpc"]], collector.Variables);
        await Task.WhenAll(overWebSocket.ExitsWith(0), overGrpc.ExitsWith(0));

        (string Scenario, string Bot, string Method)[] journeys =
        [
            ("AccountAndProfile", "game", "Profile.SetMotto"),
            ("AccountAndProfile", "browser", "Web.SignUp"),
            ("GroupInvite", "host", "Group.SendGroupInvite"),
        ];
        foreach (var (scenario, bot, method) in journeys)
        {
            var path = await Poll.Until(() => PathToGrain(collector.Spans, $"{scenario}#0/0/{bot}", method));

            Assert.That(path.Take(2).Select(span => span.Name), Is.EqualTo([scenario, method]));
            Assert.That(path.Select(span => span.Trace).Distinct().Count(), Is.EqualTo(1));
            Assert.That(path.Take(4).Select(span => span.Service), Is.EqualTo([Agent, Agent, Agent, Server]));
            Assert.That(path[2].Attributes, Does.ContainKey(SwarmTracing.BotIdTag).And.ContainKey(
                bot == "browser" ? "http.request.method" : SwarmTracing.ConnectionIdTag));
        }

        Assert.That(collector.Counters.Select(counter => counter.Name), Has.Some.EqualTo("swarm.operations"));
        Assert.That(
            collector.Counters.SelectMany(counter => counter.Attributes.Keys).Distinct(),
            Is.EquivalentTo(["swarm.kind", "swarm.operation", "swarm.phase", "swarm.scenario"]));
        Assert.That(collector.Logs, Has.One.StartsWith("GroupInvite: passed"));
    }

    [Test]
    public async Task A_collector_that_never_answers_is_reported_once_and_changes_no_verdict()
    {
        using var folder = new Scratch();
        using var backend = new WebServer(_ => Task.CompletedTask);
        using var collector = new WebServer(context => Task.Delay(Timeout.Infinite, context.RequestAborted));
        using var run = ChildProcess.Sample(
            Agent,
            ["run", "HttpGet", "--target", backend.Url, "-i", "50", "--out", folder.Root],
            ("OTEL_EXPORTER_OTLP_ENDPOINT", collector.Url),
            ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf"));

        await run.ExitsWith(0);

        Assert.That(run.Lines, Has.One.Contains("did not reach the OTLP collector"));
    }

    /// <summary>The spans from the root, through the bot's module method, to a grain; null until all of them have arrived.</summary>
    private static List<Span> PathToGrain(List<Span> spans, string botId, string method) => spans
        .Where(span => span.Name.Contains("Grain/", StringComparison.Ordinal))
        .Select(grain => Ancestors(spans, grain).Reverse().ToList())
        .Where(path => path[0].Parent == "" && path.Exists(
            span => span.Name == method && span.Attributes.GetValueOrDefault(SwarmTracing.BotIdTag) == botId))
        .MaxBy(path => path.Count);

    private static IEnumerable<Span> Ancestors(List<Span> spans, Span start)
    {
        for (var span = start; span is not null; span = spans.Find(other => other.Id == span.Parent))
        {
            yield return span;
        }
    }
}

using System.Collections.Concurrent;
using System.Diagnostics;

namespace Swarm.Transport.Tests.Calls;

[NonParallelizable]
public sealed class TracingTests
{
    private readonly ConcurrentQueue<Activity> _spans = new();
    private ActivityListener _listener;

    [SetUp]
    public void Listen()
    {
        _spans.Clear();
        _listener = new()
        {
            ShouldListenTo = source => source.Name.StartsWith("Swarm", StringComparison.Ordinal),
            Sample = (ref _) => ActivitySamplingResult.AllDataAndRecorded,
            ActivityStopped = _spans.Enqueue,
        };
        ActivitySource.AddActivityListener(_listener);
    }

    [TearDown]
    public void StopListening() => _listener.Dispose();

    [Test]
    public async Task Each_call_is_a_child_span_and_sends_its_own_id([Values("ws", "grpc", "http")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        using var scope = SwarmTracing.Source.StartActivity();

        var sent = scheme == "http"
            ? await bot.Http.GetStringAsync("/header/traceparent")
            : (await bot.Call(new() { Act = Act.TellHeader, Text = "traceparent" })).Text;

        var span = _spans.Single(span => span.Id == sent);
        Assert.That((span.ParentId, span.GetTagItem("swarm.bot.id")), Is.EqualTo((scope.Id, (object)"test/bot")));
        Assert.That(Activity.Current, Is.SameAs(scope));
    }

    [Test]
    public async Task The_server_continues_each_calls_own_trace()
    {
        await using var bot = new TestBot("ws");
        string[] parents = [(await bot.Call(new() { Act = Act.TellTrace })).Text, (await bot.Call(new() { Act = Act.TellTrace })).Text];

        var calls = _spans.Where(span => span is { Kind: ActivityKind.Client, OperationName: "probing.Probe/Unary" });
        Assert.That(parents, Is.EqualTo(calls.Select(span => span.Id)));
    }
}

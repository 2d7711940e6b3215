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
    public async Task Connects_and_calls_name_their_server([Values("ws", "grpc", "http")] string scheme)
    {
        await using var bot = new TestBot(scheme);

        await (scheme == "http" ? bot.Http.GetAsync("/") : (Task)bot.Call());

        Assert.That(
            ClientSpans().Select(span => (span.GetTagItem("server.address"), span.GetTagItem("server.port"))),
            Has.Exactly(2).EqualTo(((object)"127.0.0.1", (object)Backend.Address(scheme).Port)));
    }

    [Test]
    public async Task Statuses_and_errors_have_the_names_of_the_conventions()
    {
        await using var bot = new TestBot("ws", options => options.ClassifyReplies<Answer>(answer => answer.Text));

        await bot.Call();
        await bot.Call(new() { FailWith = (int)StatusCode.PermissionDenied }).Failure();
        await bot.Call(new() { Text = "GROUP_FULL" });
        await bot.Http.GetAsync("/status/503");

        Assert.That(
            ClientSpans().Where(span => !span.OperationName.StartsWith("connect", StringComparison.Ordinal))
                .Select(span => $"{span.GetTagItem("rpc.status_code")}/{span.GetTagItem("error.type")}"),
            Is.EqualTo(new[] { "OK/", "PERMISSION_DENIED/PERMISSION_DENIED", "OK/GROUP_FULL", "/503" }));
    }

    [Test]
    public async Task The_server_continues_each_calls_own_trace()
    {
        await using var bot = new TestBot("ws");
        string[] parents = [(await bot.Call(new() { Act = Act.TellTrace })).Text, (await bot.Call(new() { Act = Act.TellTrace })).Text];

        var calls = _spans.Where(span => span is { Kind: ActivityKind.Client, OperationName: "probing.Probe/Unary" });
        Assert.That(parents, Is.EqualTo(calls.Select(span => span.Id)));
    }

    private IEnumerable<Activity> ClientSpans() => _spans.Where(span => span.Kind == ActivityKind.Client);
}

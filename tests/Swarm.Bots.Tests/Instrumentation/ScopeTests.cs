using System.Diagnostics;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Instrumentation;

internal sealed class ScopeTests : BotFixture
{
    [Test]
    public Task A_scope_records_its_time_once() => Play(bot =>
    {
        using (var scope = bot.Runtime.Instrumentation.CreateScope("Checkout"))
        {
            Time.Advance(TimeSpan.FromSeconds(2));
            scope.Dispose();
        }

        var sample = Heard.Only("Checkout");
        Assert.That((Time.GetElapsedTime(sample.Start, sample.End), sample.Outcome), Is.EqualTo((TimeSpan.FromSeconds(2), Outcome.Ok)));
        return Task.CompletedTask;
    });

    [Test]
    public Task A_scope_with_no_name_is_named_after_its_caller() => Play(async bot =>
    {
        bot.Runtime.Instrumentation.CreateScope().Dispose();

        Assert.That(Heard.Only(nameof(A_scope_with_no_name_is_named_after_its_caller)).Outcome, Is.EqualTo(Outcome.Ok));
    });

    [Test]
    public Task An_exception_that_leaves_a_using_and_fails_the_module_call_fails_the_scope() => Play(async bot =>
    {
        var thrown = await Assert.ThrowsAsync<FormatException>(() => bot.Feed.Run<int>(async () =>
        {
            using var scope = bot.Runtime.Instrumentation.CreateScope("Checkout");
            await bot.Feed.Stream.Reply();
            throw new FormatException();
        }));

        Assert.That((Heard.Only("Checkout").Outcome, Heard.Only("Checkout").Error), Is.EqualTo((Outcome.Error, thrown)));
    });

    [TestCase(StatusCode.Internal, nameof(Outcome.Error))]
    [TestCase(StatusCode.DeadlineExceeded, nameof(Outcome.Timeout))]
    [TestCase(StatusCode.NotFound, nameof(Outcome.Expected))]
    public Task An_exception_is_recorded_by_each_scope_that_it_leaves(StatusCode status, string outcome) => Play(async bot =>
    {
        using var expected = bot.ExpectErrors(StatusCode.NotFound);
        var thrown = await Assert.ThrowsAsync<RpcException>(() => bot.Runtime.Instrumentation.CreateScope("Checkout").Run(
            () => bot.Feed.Run<int>(() => throw new RpcException(new Status(status, "")))));

        Assert.That(Heard.Samples.Where(sample => sample.Error == thrown).Select(sample => $"{sample.Operation} {sample.Outcome}"),
            Is.EqualTo(new[] { $"Feed.Run {outcome}", $"Checkout {outcome}" }));
    });

    [Test]
    public Task Spans_nest_and_calls_that_are_started_together_are_siblings() => Play(async bot =>
    {
        List<Activity> spans = [];
        using var listener = new ActivityListener
        {
            ShouldListenTo = source => source.Name == SwarmTracing.SourceName,
            Sample = (ref _) => ActivitySamplingResult.AllData,
            ActivityStopped = spans.Add,
        };
        ActivitySource.AddActivityListener(listener);

        await bot.Runtime.Instrumentation.CreateScope("Checkout").Run(() => Task.WhenAll(bot.Feed.Echo("a"), bot.Feed.Echo("b")));

        Assert.That(spans.Select(span => $"{span.Parent?.DisplayName}>{span.DisplayName}"),
            Is.EqualTo(new[] { "Checkout>Feed.Echo", "Checkout>Feed.Echo", ">Checkout" }));
        Assert.That(spans.Select(span => span.GetTagItem(SwarmTracing.BotIdTag)), Is.All.EqualTo("test/guest"));
        Assert.That(spans[^1].GetTagItem("code.file.path"), Does.EndWith("ScopeTests.cs"));
        Assert.That(Activity.Current, Is.Null);
    });
}

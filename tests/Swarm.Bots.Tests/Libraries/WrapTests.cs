using Swarm.Abstractions;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Libraries;

internal sealed class WrapTests : BotFixture
{
    private readonly FakeSdk _sdk = new();

    private IEnumerable<string> Rows => Heard.Samples
        .Where(sample => sample.Operation.Kind is OperationKind.Call or OperationKind.Push).Select(sample => sample.Operation.Name);

    [Test]
    public Task Async_methods_are_calls_a_streams_items_are_pushes_and_the_rest_passes_through() => Play(async bot =>
    {
        var sdk = bot.Runtime.Wrap(bot.Runtime.Wrap<ISdk>(_sdk));
        _sdk.Answer.SetResult("welcome");
        sdk.Region = "eu";
        await sdk.Leave();

        Assert.That((await sdk.Login("ann", "pw"), _sdk.Region, sdk.TryPeek(out var score), score), Is.EqualTo(("welcome", "eu", true, 7)));
        Assert.That(await sdk.Scores().ToListAsync(), Is.EqualTo([1, 2, 3]));
        Assert.That(Rows, Is.EqualTo(["Sdk/Leave", "Sdk/Login", "Sdk/Scores", "Sdk/Scores", "Sdk/Scores"]));
    });

    [Test]
    public Task A_latency_delays_a_streams_items_together() => Play(async bot =>
    {
        var wasRead = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        async IAsyncEnumerable<int> Scores()
        {
            await Task.Yield();
            yield return 1;
            yield return 2;
            wasRead.SetResult();
        }

        (_sdk.ScoreStream, bot.Network.Latency) = (Scores(), TimeSpan.FromSeconds(2));
        var reading = bot.Runtime.Wrap<ISdk>(_sdk).Scores().Select(score => (score, Time.GetUtcNow() - Time.Start)).ToListAsync();
        await wasRead.Task;
        Time.Advance(TimeSpan.FromSeconds(1));

        Assert.That(await reading, Is.EqualTo([(1, TimeSpan.FromSeconds(1)), (2, TimeSpan.FromSeconds(1))]));
    });

    [TestCase("Other", Outcome.Error)]
    [TestCase(nameof(FormatException), Outcome.Expected)]
    public Task A_stream_that_breaks_is_an_error_though_it_is_caught(string expected, Outcome outcome) => Play(async bot =>
    {
        using var expecting = bot.ExpectErrors(expected);
        _sdk.ScoreStream = _sdk.ScoreStream.Select(score => score < 3 ? score : throw new FormatException("broken"));
        await Assert.ThrowsAsync<FormatException>(async () => await bot.Runtime.Wrap<ISdk>(_sdk).Scores().ToListAsync());

        Assert.That(
            Heard.Samples.Where(sample => sample.Operation.Name == "Sdk/Scores").Select(sample => sample.Outcome),
            Is.EqualTo([Outcome.Ok, Outcome.Ok, outcome]));
    });

    [Test]
    public Task The_callers_token_gives_the_call_up_and_reaches_the_library() => Play(async bot =>
    {
        using var patience = new CancellationTokenSource();
        var call = bot.Runtime.Wrap<ISdk>(_sdk).Login("ann", "pw", patience.Token);
        await patience.CancelAsync();

        await Assert.CatchAsync<OperationCanceledException>(() => call);
        Assert.That(
            (Heard.Only("Sdk/Login").Outcome, (await _sdk.Asked.Task).IsCancellationRequested), Is.EqualTo((Outcome.Timeout, true)));
    });

    [Test]
    public Task An_event_is_one_push_on_the_scheduler_even_if_its_handler_publishes_it() => Play(async bot =>
    {
        var sdk = bot.Runtime.Wrap<ISdk>(_sdk);
        void Forward(string text) => bot.Feed.Subscription.Publish($"{text} {bot.Runtime.Host.Scheduler.IsOnExclusive}");
        sdk.Said += Forward;
        var heard = bot.Feed.Subscription.ListenOnceUntil(_ => true).ThrowIfTimeout();
        await Task.Run(() => _sdk.Say("hi"));

        Assert.That(await heard, Is.EqualTo("hi True"));
        Assert.That(Rows, Is.EqualTo(["Sdk/Said"]));
        sdk.Said -= Forward;
        Assert.That(_sdk.IsHeard, Is.False);
    });

    [Test]
    public Task The_library_waits_for_handlers_that_return_a_task_and_one_that_throws_fails_the_iteration() => Play(async bot =>
    {
        var (sdk, total) = (bot.Runtime.Wrap<ISdk>(_sdk), 0);
        sdk.Scored += _ => throw new FormatException("bad score");
        sdk.Scored += async points =>
        {
            await Task.Yield();
            total += points;
        };
        await Task.Run(() => _sdk.Score(5));

        Assert.That((total, Heard.Failures.Single().Message), Is.EqualTo((5, "guest's handler of Sdk/Scored threw: bad score")));
    });
}

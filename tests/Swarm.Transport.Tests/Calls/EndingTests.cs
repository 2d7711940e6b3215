using Microsoft.Extensions.Time.Testing;
using Swarm.Bots.Instrumentation;

namespace Swarm.Transport.Tests.Calls;

/// <summary>How an unanswered call is counted, by who ends it. The scope or iteration that it fails must be counted alike.</summary>
public sealed class EndingTests
{
    private static readonly string[] Schemes = ["ws", "grpc", "http"];
    private static readonly string[] GrpcSchemes = ["ws", "grpc"];
    private static readonly TimeSpan Waited = TimeSpan.FromMilliseconds(500);

    private FakeTimeProvider _time;

    [SetUp]
    public void MakeClock() => _time = new(DateTimeOffset.UtcNow);

    [Test]
    public async Task The_scenarios_own_token_makes_a_timeout_even_after_Stopping([ValueSource(nameof(Schemes))] string scheme)
    {
        await using var bot = new TestBot(scheme, time: _time);
        using var stopping = new CancellationTokenSource();
        using var own = new CancellationTokenSource(Waited, _time);
        var call = await Hang(bot, scheme, own.Token);

        SwarmCancellation.Cancel(stopping);
        _time.Advance(Waited);

        await AssertEnded(bot, call, Outcome.Timeout);
        Assert.That(ErrorCodes.IsTimeout(bot.Calls[0].Error), Is.True);
    }

    [Test]
    public async Task Such_a_timeout_can_be_expected_under_either_name(
        [ValueSource(nameof(Schemes))] string scheme, [Values("DeadlineExceeded", "Cancelled")] string code)
    {
        await using var bot = new TestBot(scheme, time: _time);
        using var own = new CancellationTokenSource(Waited, _time);
        using var expected = bot.Context.ExpectErrors([code]);
        var call = await Hang(bot, scheme, own.Token);

        _time.Advance(Waited);

        await AssertEnded(bot, call, Outcome.Expected);
    }

    [Test]
    public async Task HttpClients_own_timeout_is_a_timeout()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));

        // A token that has fired before the send is no timeout, so another bot has the handler compiled first.
        await using var earlier = new TestBot("http");
        await earlier.Http.GetAsync("/status/200").Soon();
        bot.Http.Timeout = TimeSpan.FromSeconds(1);

        var error = await Assert.CatchAsync<OperationCanceledException>(() => bot.Http.GetAsync("/").Soon());

        Assert.That((bot.Calls.Single().Outcome, ErrorCodes.OutcomeOf(bot.Context, error)), Is.EqualTo((Outcome.Timeout, Outcome.Timeout)));
    }

    [Test]
    public async Task What_Swarm_or_the_bot_ends_is_no_error_and_keeps_its_time(
        [ValueSource(nameof(Schemes))] string scheme, [Values("Stopping", "Disconnect", "Drop", "failure", "end")] string by)
    {
        await using var bot = new TestBot(scheme, time: _time);
        using var stopping = new CancellationTokenSource();
        using var linked = CancellationTokenSource.CreateLinkedTokenSource(stopping.Token);
        var call = await Hang(bot, scheme, linked.Token);

        _time.Advance(Waited);
        await (by switch
        {
            "Stopping" => Task.Run(() => SwarmCancellation.Cancel(stopping)),
            "Disconnect" => bot.Connection.Disconnect(),
            "Drop" => Task.Run(bot.Network.Drop),
            _ => bot.Interrupt(by == "end" ? Interruption.BotEnded : Interruption.IterationFailed),
        });

        await AssertEnded(bot, call, by == "Drop" ? Outcome.Expected : Outcome.CutOff);
    }

    [Test]
    public async Task A_call_whose_token_had_fired_is_in_no_percentile([ValueSource(nameof(Schemes))] string scheme, [Values] bool stopping)
    {
        await using var bot = new TestBot(scheme) { HasStoppingFired = stopping };

        await Assert.CatchAsync(() => Start(bot, scheme, new Order(), new CancellationToken(canceled: true)).Soon());

        Assert.That(bot.Calls.Single().Outcome, Is.EqualTo(stopping ? Outcome.Cancelled : Outcome.Error));
    }

    [Test]
    public async Task A_read_that_its_token_ends_is_a_timeout_as_long_as_the_silence([ValueSource(nameof(GrpcSchemes))] string scheme)
    {
        await using var bot = new TestBot(scheme, time: _time);
        var stream = await bot.Subscribe();
        _time.Advance(Waited);
        using var own = new CancellationTokenSource();
        var read = stream.MoveNext(own.Token);

        // As a real timer does, outside any task.
        ThreadPool.QueueUserWorkItem(_ => own.Cancel());
        await read.Failure();

        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo([Outcome.Ok, Outcome.Timeout]));
        Assert.That(_time.GetElapsedTime(bot.Calls[1].Start, bot.Calls[1].End), Is.EqualTo(Waited));
    }

    [Test]
    public async Task Closing_an_open_stream_by_its_token_is_no_error(
        [ValueSource(nameof(GrpcSchemes))] string scheme, [Values] bool bySwarm)
    {
        await using var bot = new TestBot(scheme);
        using var source = new CancellationTokenSource();
        var read = (await bot.Subscribe()).MoveNext(source.Token);

        if (bySwarm)
        {
            ThreadPool.QueueUserWorkItem(_ => SwarmCancellation.Cancel(source));
        }
        else
        {
            await bot.OnScheduler(source.CancelAsync);
        }

        Assert.That(ErrorCodes.OutcomeOf(bot.Context, await read.Failure()), Is.EqualTo(Outcome.CutOff));
        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo([Outcome.Ok]));
    }

    [Test]
    public async Task The_servers_DeadlineExceeded_is_a_timeout_only_near_the_deadline(
        [ValueSource(nameof(GrpcSchemes))] string scheme, [Values(0, 95)] int afterSeconds)
    {
        await using var bot = new TestBot(scheme, time: _time);
        var order = new Order { Act = Act.Pause, FailWith = (int)StatusCode.DeadlineExceeded };
        var record = ProbeService.RecordOf(order);
        var call = bot.Client.UnaryAsync(order, deadline: _time.GetUtcNow().UtcDateTime.AddSeconds(100)).ResponseAsync;
        await record.Entered.Task.Soon();

        _time.Advance(TimeSpan.FromSeconds(afterSeconds));
        record.Resume.SetResult();

        var (error, outcome) = (await call.Failure(), afterSeconds == 0 ? Outcome.Error : Outcome.Timeout);
        Assert.That((error.StatusCode, bot.Calls.Single().Outcome), Is.EqualTo((StatusCode.DeadlineExceeded, outcome)));
        Assert.That((ErrorCodes.OutcomeOf(bot.Context, error), ErrorCodes.IsTimeout(error)), Is.EqualTo((outcome, afterSeconds > 0)));
    }

    private static Task Start(TestBot bot, string scheme, Order order, CancellationToken token) => scheme == "http"
        ? bot.Http.GetAsync($"/pause/{order.Key}", token)
        : bot.Client.UnaryAsync(order, cancellationToken: token).ResponseAsync;

    private static async Task<Task> Hang(TestBot bot, string scheme, CancellationToken token)
    {
        var order = new Order { Act = Act.Stay };
        var record = ProbeService.RecordOf(order);
        var call = Start(bot, scheme, order, token);
        await record.Entered.Task.Soon();
        return call;
    }

    private async Task AssertEnded(TestBot bot, Task call, Outcome outcome)
    {
        var error = await Assert.CatchAsync(call.Soon);
        var sample = bot.Calls.Single();
        Assert.That((sample.Outcome, _time.GetElapsedTime(sample.Start, sample.End)), Is.EqualTo((outcome, Waited)));
        Assert.That(ErrorCodes.OutcomeOf(bot.Context, error), Is.EqualTo(outcome));
    }
}

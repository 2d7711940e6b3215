using Grpc.Core.Interceptors;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Calls;

[TestFixture("ws")]
[TestFixture("grpc")]
public sealed class ObservationTests(string scheme)
{
    [Test]
    public async Task A_call_and_its_connect_are_reported_before_the_caller_resumes()
    {
        await using var bot = new TestBot(scheme);
        var answer = await bot.Call(new() { Sizes = { 1000 }, Text = new string('x', 500) });

        Assert.That(bot.Samples.Select(sample => sample.Operation.Name), Is.EqualTo(new[] { $"connect {scheme}", "probing.Probe/Unary" }));
        var call = bot.Calls.Single();
        Assert.That(call.Start, Is.GreaterThanOrEqualTo(bot.Samples.First().End), "the connect is not call time");
        Assert.That((call.Outcome, call.Message), Is.EqualTo((Outcome.Ok, (object)answer)));
        Assert.That((call.BytesSent, call.BytesReceived), Is.EqualTo(scheme == "ws" ? (536L, 1010L) : (512L, 1008L)));
    }

    [Test]
    public async Task A_connect_that_ends_while_its_caller_is_held_up_is_no_call_time_either()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        bot.Network.BlackHole();
        var connected = bot.Connection.Connect();
        bot.Starting = () =>
        {
            time.Advance(TimeSpan.FromSeconds(2));
            bot.Network.Restore();
            connected.Soon().GetAwaiter().GetResult();
        };

        await bot.Call();

        Assert.That(bot.Calls.Single().Start, Is.EqualTo(bot.Of(OperationKind.Connect).Single().End));
    }

    [Test]
    public async Task The_clock_stops_at_the_arrival_however_busy_the_scheduler_is()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        await bot.Connection.Connect();

        await bot.OnScheduler(async () =>
        {
            using var call = bot.Client.UnaryAsync(new());
            SpinWait.SpinUntil(() => HasStatus(call), TimeSpan.FromSeconds(30));
            time.Advance(TimeSpan.FromSeconds(5));
            await call;
        });

        Assert.That(bot.Calls.Single().End, Is.EqualTo(bot.Calls.Single().Start));
    }

    [Test]
    public async Task An_error_is_reported_with_the_exception_that_the_caller_gets_and_is_expected_only_while_declared()
    {
        await using var bot = new TestBot(scheme);
        var order = new Order { FailWith = (int)StatusCode.NotFound, Text = "no such group" };
        using (bot.Context.ExpectErrors(["NotFound"]))
        {
            await bot.Call(order).Failure();
        }

        var error = await bot.Call(order).Failure();

        Assert.That(error.Message, Is.EqualTo("probing.Probe/Unary failed with NotFound: no such group"));
        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo(new[] { Outcome.Expected, Outcome.Error }));
        Assert.That((bot.Calls[1].Error, bot.Calls[1].ErrorCode), Is.EqualTo(((Exception)error, "NotFound")));
    }

    [Test]
    public async Task A_classifier_makes_an_error_of_a_reply_that_the_caller_still_gets()
    {
        await using var bot = new TestBot(scheme, options => options.ClassifyReplies<Answer>(
            answer => answer.Text == "bug" ? throw new FormatException() : answer.Text));

        foreach (var text in new[] { "", "GROUP_FULL", "bug" })
        {
            Assert.That((await bot.Call(new() { Text = text })).Text, Is.EqualTo(text));
        }

        Assert.That(
            bot.Calls.Select(call => (call.Outcome, call.ErrorCode)),
            Is.EqualTo(new[] { (Outcome.Ok, null), (Outcome.Error, "GROUP_FULL"), (Outcome.Error, "ClassifierFailed") }));
    }

    [Test]
    public async Task A_stream_counts_once_and_its_pushes_by_case_and_a_later_failure_is_a_break()
    {
        await using var bot = new TestBot(scheme);
        await bot.Client.Download(new() { Sizes = { 100, 100 }, FailWith = (int)StatusCode.Aborted }).ResponseStream.ReadAll().Failure();

        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo(new[] { Outcome.Ok, Outcome.Broke }));
        Assert.That(bot.Of(OperationKind.Push).Select(push => push.Operation.Name), Has.Exactly(2).EqualTo("probing.Answer.body"));
        Assert.That(bot.Of(OperationKind.Push).Select(push => push.BytesReceived), Is.All.InRange(102, 110));
    }

    [Test]
    public async Task A_refused_stream_is_never_accepted()
    {
        await using var bot = new TestBot(scheme);
        var error = await bot.Client.Download(new() { FailWith = (int)StatusCode.PermissionDenied }).ResponseHeadersAsync.Failure();

        Assert.That(error.StatusCode, Is.EqualTo(StatusCode.PermissionDenied));
        Assert.That(bot.Calls.Single().Outcome, Is.EqualTo(Outcome.Error));
    }

    [Test]
    public async Task Calls_time_out_after_30_seconds_each_and_streams_do_not()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        var read = (await bot.Subscribe()).MoveNext();
        var first = await bot.StuckCall();
        time.Advance(TimeSpan.FromSeconds(20));
        var second = await bot.StuckCall();

        time.Advance(TimeSpan.FromSeconds(10));
        Assert.That((await first.Failure()).Message, Is.EqualTo("probing.Probe/Unary failed with DeadlineExceeded: No reply within 30 s"));
        time.Advance(TimeSpan.FromSeconds(20));
        await second.Failure();

        var timeouts = bot.Calls.Where(call => call.Outcome == Outcome.Timeout);
        Assert.That(timeouts.Select(call => time.GetElapsedTime(call.Start, call.End).TotalSeconds), Is.EqualTo(new[] { 30, 30 }));
        Assert.That(read.IsCompleted, Is.False);
    }

    [TestCase("GraceOver", "Timeout")]
    [TestCase("IterationFailed", "CutOff")]
    public async Task An_interruption_ends_calls_and_leaves_streams_until_the_bot_ends(string reason, string outcome)
    {
        await using var bot = new TestBot(scheme);
        var read = (await bot.Subscribe()).MoveNext();
        var call = await bot.StuckCall();

        await bot.Interrupt(Enum.Parse<Interruption>(reason));
        await call.Failure();
        await bot.Call();

        Assert.That(bot.Calls[1].Outcome.ToString(), Is.EqualTo(outcome));
        Assert.That(read.IsCompleted, Is.False);
        await bot.Interrupt(Interruption.BotEnded);
        Assert.That(await read.Soon(), Is.False);
    }

    [Test]
    public async Task Interceptors_run_on_both_ends()
    {
        await using var bot = new TestBot(scheme, options => options.Interceptors.Add(new Stamp()));
        using var call = bot.Client.UnaryAsync(new());
        await call.ResponseAsync.Soon();

        Assert.That(call.GetTrailers().GetValue("stamp"), Is.EqualTo("client, server"));
    }

    private static bool HasStatus(AsyncUnaryCall<Answer> call)
    {
        try
        {
            return call.GetStatus().StatusCode == StatusCode.OK;
        }
        catch (InvalidOperationException)
        {
            return false;
        }
    }

    private sealed class Stamp : Interceptor
    {
        public override AsyncUnaryCall<TResponse> AsyncUnaryCall<TRequest, TResponse>(
            TRequest request,
            ClientInterceptorContext<TRequest, TResponse> context,
            AsyncUnaryCallContinuation<TRequest, TResponse> continuation) =>
            continuation(request, new(context.Method, context.Host, context.Options.WithHeaders(new() { { "stamp", "client" } })));
    }
}

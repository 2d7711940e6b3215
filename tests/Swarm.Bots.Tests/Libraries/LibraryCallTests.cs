using Swarm.Abstractions;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Libraries;

internal sealed class LibraryCallTests : BotFixture
{
    private readonly FakeSdk _sdk = new();

    [Test]
    public Task A_call_is_timed_until_the_library_answers_and_its_caller_resumes_on_the_scheduler() => Play(async bot =>
    {
        var call = Login(bot);
        Time.Advance(TimeSpan.FromMilliseconds(30));
        await Task.Run(() => _sdk.Answer.SetResult("welcome"));

        Assert.That(
            (await call, bot.Runtime.Host.Scheduler.IsOnExclusive, SynchronizationContext.Current),
            Is.EqualTo(("welcome", true, (object)null)));
        var sample = Heard.Only("sdk/Login");
        Assert.That((sample.Operation.Kind, sample.Outcome, sample.Message), Is.EqualTo((OperationKind.Call, Outcome.Ok, "welcome")));
        Assert.That(Time.GetElapsedTime(sample.Start, sample.End), Is.EqualTo(TimeSpan.FromMilliseconds(30)));
    });

    [TestCase("Other", Outcome.Error)]
    [TestCase(nameof(FormatException), Outcome.Expected)]
    public Task The_caller_gets_the_librarys_own_error_which_is_expected_by_its_type(string expected, Outcome outcome) => Play(async bot =>
    {
        using var expecting = bot.ExpectErrors(expected);
        var refusal = new FormatException("no");
        _sdk.Answer.SetException(refusal);

        Assert.That(await Assert.ThrowsAsync<FormatException>(() => Login(bot)), Is.SameAs(refusal));
        Assert.That((Heard.Only("sdk/Login").Outcome, Heard.Only("sdk/Login").ErrorCode), Is.EqualTo((outcome, "FormatException")));
    });

    [Test]
    public Task A_library_that_ignores_its_token_is_given_up_after_the_default_timeout() => Play(async bot =>
    {
        await bot.Runtime.Call("earlier", _ => Task.CompletedTask);
        Time.Advance(TimeSpan.FromSeconds(20));
        var call = Login(bot);
        Time.Advance(TimeSpan.FromSeconds(29));
        await bot.Runtime.Call("meanwhile", _ => Task.CompletedTask);
        Assert.That(call.IsCompleted, Is.False);
        Time.Advance(TimeSpan.FromSeconds(1));

        await Assert.ThrowsAsync<TimeoutException>(() => call);
        Assert.That(
            (Heard.Only("sdk/Login").Outcome, (await _sdk.Asked.Task).IsCancellationRequested), Is.EqualTo((Outcome.Timeout, true)));
    });

    [Test]
    public Task A_call_that_is_pending_when_its_bot_ends_is_cut_off() => Play(async bot =>
    {
        var call = Login(bot);
        await bot.DisposeAsync();

        await Assert.CatchAsync<OperationCanceledException>(() => call);
        Assert.That(Heard.Only("sdk/Login").Outcome, Is.EqualTo(Outcome.CutOff));
    });

    [Test]
    public Task Holds_keep_the_request_from_the_library_and_the_reply_from_the_caller() => Play(async bot =>
    {
        var (request, reply) = (bot.Network.HoldNextRequest("Login"), bot.Network.HoldNextReply("Login"));
        _sdk.Answer.SetResult("welcome");
        var call = Login(bot);
        await request.Reached;
        Assert.That(_sdk.Asked.Task.IsCompleted, Is.False);

        request.Release();
        await reply.Reached;
        Assert.That((_sdk.Asked.Task.IsCompleted, call.IsCompleted), Is.EqualTo((true, false)));

        reply.Release();
        Assert.That(await call, Is.EqualTo("welcome"));
    });

    [Test]
    public Task A_call_inside_a_call_is_counted_once_and_its_swallowed_error_stays_an_error() => Play(async bot =>
    {
        _sdk.Answer.SetException(new FormatException("no"));
        await bot.Runtime.Call("outer", async _ => await Assert.ThrowsAsync<FormatException>(() => Login(bot)));

        Assert.That(
            Heard.Samples.Where(sample => sample.Operation.Kind == OperationKind.Call).Select(call => (call.Operation.Name, call.Outcome)),
            Is.EqualTo([("outer", Outcome.Error)]));
    });

    [Test]
    public Task Pushes_from_another_thread_keep_their_order_with_each_other_and_with_a_reply() => Play(async bot =>
    {
        var call = Login(bot);
        _ = Task.Run(() =>
        {
            Enumerable.Range(0, 500).ToList().ForEach(number => bot.Feed.Subscription.Publish($"{number}", "sdk/Said", bytes: 2));
            _sdk.Answer.SetResult("welcome");
            bot.Feed.Subscription.Publish("late");
        });
        await call;

        Assert.That(bot.Feed.Seen, Is.EqualTo(Enumerable.Range(0, 500).Select(number => $"{number}")));
        Assert.That(Heard.Samples.Where(sample => sample.Operation.Name == "sdk/Said").Sum(push => push.BytesReceived), Is.EqualTo(1000));
    });

    [Test]
    public Task A_reply_keeps_its_place_and_time_though_the_library_runs_continuations_asynchronously() => Play(async bot =>
    {
        var answer = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        var call = bot.Runtime.Call("sdk/Login", _ => answer.Task);
        answer.SetResult();
        Time.Advance(TimeSpan.FromSeconds(1));
        bot.Feed.Subscription.Publish("late");
        await call;

        Assert.That((bot.Feed.Seen.Count, Heard.Only("sdk/Login").End - Heard.Only("sdk/Login").Start), Is.EqualTo((0, 0L)));
    });

    [TestCase("other/Said", true, true)]
    [TestCase("hooked/Said", true, false)]
    [TestCase("hooked/Said", false, true)]
    public Task A_push_is_delayed_unless_it_came_on_a_lent_socket(string name, bool hasRead, bool isDelayed) => Play(async bot =>
    {
        var line = new LentLine(new BotWire(bot.Runtime.Context), "tcp bytes");
        bot.Network.Latency = TimeSpan.Zero;
        var answer = new TaskCompletionSource<int>();
        await bot.Runtime.Call("other/Get", _ =>
        {
            bot.Runtime.Context.Inbox.Post(() => answer.SetResult(1));
            return answer.Task;
        });
        await (hasRead ? line.Pass(MessageKind.Push, 1) : Task.CompletedTask);
        bot.Network.Latency = TimeSpan.FromSeconds(1);
        bot.Feed.Subscription.Publish("hello", name);
        var delivered = new TaskCompletionSource();
        bot.Runtime.Context.Inbox.Post(delivered.SetResult);
        await delivered.Task;

        Assert.That(bot.Feed.Seen, Has.Count.EqualTo(isDelayed ? 0 : 1));
    });

    [Test]
    public Task Pushes_past_the_bound_fail_the_iteration_once() => Play(bot =>
    {
        using var hold = bot.Network.HoldNextPush();
        for (var i = 0; i < Bots.Libraries.LibraryPushes.MaxUndelivered + 5; i++)
        {
            bot.Feed.Subscription.Publish("flood");
        }

        Assert.That(Heard.Failures.Single().Message, Does.Contain("more than 100,000 waited"));
        return bot.DisposeAsync().AsTask();
    });

    [Test]
    public async Task An_sdk_keeps_the_context_of_its_bots_constructor_and_is_polled_on_the_scheduler()
    {
        await using var bot = Services.SpawnBot<SdkBot>();
        var (posted, polled) = (new TaskCompletionSource<bool>(), new TaskCompletionSource<bool>());
        bool IsOnMainThread() => bot.Runtime.Host.Scheduler.IsOnExclusive && SynchronizationContext.Current == bot.Sdk.MadeIn;
        bot.Sdk.MadeIn.Post(_ => posted.SetResult(IsOnMainThread()), null);
        await bot.Runtime.Do(() => bot.Runtime.Poll(() => polled.TrySetResult(IsOnMainThread())));
        Time.Advance(TimeSpan.FromMilliseconds(17));
        var sent = false;
        await Task.Run(() => bot.Sdk.MadeIn.Send(_ => sent = IsOnMainThread(), null));

        Assert.That((await posted.Task, await polled.Task, sent), Is.EqualTo((true, true, true)));
    }

    private Task<string> Login(FeedBot bot) => bot.Runtime.Call("sdk/Login", token => _sdk.Login("ann", "pw", token));

    private sealed class SdkBot(BotRuntime runtime) : BotClientBase(runtime)
    {
        public FakeSdk Sdk { get; } = new();
    }
}

using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Network;

public sealed class FaultOrderTests
{
    [Test]
    public async Task Jitter_keeps_a_streams_order([Values("ws", "grpc")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        bot.Network.Jitter = TimeSpan.FromMilliseconds(20);

        var answers = await bot.Client.Download(new() { Sizes = { new int[200] } }).ResponseStream.ReadAll();

        Assert.That(answers.Select(answer => answer.Number), Is.EqualTo(Enumerable.Range(0, 200)));
    }

    [Test]
    public async Task Jitter_follows_from_the_seed()
    {
        var first = await Delays(7);
        Assert.That(await Delays(7), Is.EqualTo(first).And.Not.EqualTo(await Delays(8)).And.Unique);

        static async Task<long[]> Delays(ulong seed)
        {
            await using var bot = new TestBot("memory", seed: seed);
            bot.Network.Jitter = TimeSpan.FromSeconds(1);
            return [.. Enumerable.Range(0, 10).Select(_ => bot.Network.Plan(MessageKind.Push, "push", 0, Exposure.Full, now: 0).Due)];
        }
    }

    [Test]
    public async Task A_held_push_holds_back_the_reply_behind_it([Values("ws", "grpc")] string scheme)
    {
        await using var bot = new TestBot(scheme);
        using var hold = bot.Network.HoldNextPush("Answer.body");
        var read = (await bot.Subscribe(1)).MoveNext();
        await hold.Reached;

        var arrived = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        bot.Network.ExtraDelay = message =>
        {
            _ = message.Kind == MessageKind.Reply && arrived.TrySetResult();
            return TimeSpan.Zero;
        };
        var call = bot.Call();
        await arrived.Task.Soon();
        Assert.That((read.IsCompleted, call.IsCompleted), Is.EqualTo((false, false)));

        hold.Release();
        await call;
        Assert.That(read.IsCompletedSuccessfully, Is.True);
    }

    [Test]
    public async Task A_hold_that_nothing_reaches_says_so()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot("memory", time: time);
        var reached = bot.Network.HoldNextPush("invite").Reached;

        time.Advance(TimeSpan.FromSeconds(10));

        Assert.That((await Assert.ThrowsAsync<TimeoutException>(reached.Soon)).Message, Does.Contain("a push named like \"invite\""));
    }

    [Test]
    public async Task A_failed_iteration_releases_its_holds()
    {
        await using var bot = new TestBot("memory");
        var hold = bot.Network.HoldNextRequest();
        var held = bot.Call();
        await hold.Reached;

        await bot.Interrupt(Interruption.IterationFailed);
        await ((Task)held).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        Assert.That((await bot.Call(new() { Text = "free" })).Text, Is.EqualTo("free"));
    }
}

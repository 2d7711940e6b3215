using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Network;

[TestFixture("ws")]
[TestFixture("memory")]
[TestFixture("grpc")]
[TestFixture("http")]
public sealed class FaultTests(string scheme)
{
    [Test]
    public async Task Latency_is_added_to_a_round_trip_and_shown_apart()
    {
        var time = new NapClock();
        await using var bot = await Connected(time);
        bot.Network.Latency = TimeSpan.FromMilliseconds(200);

        var call = await Finish(bot, time, Call(bot));

        Assert.That(time.GetElapsedTime(0, call.InjectedDelay).TotalMilliseconds, Is.EqualTo(200));
        Assert.That(call.End - call.Start, Is.GreaterThanOrEqualTo(call.InjectedDelay));
        Assert.That(bot.Notes, Is.EqualTo(new[] { "Latency = 200 ms" }));
    }

    [Test]
    public async Task A_bandwidth_cap_delays_by_size()
    {
        var time = new NapClock();
        await using var bot = await Connected(time);
        bot.Network.BytesPerSecond = 100_000;

        var call = await Finish(bot, time, Call(bot, 10_000));

        Assert.That(time.GetElapsedTime(0, call.InjectedDelay).TotalMilliseconds, Is.InRange(200, 205));
    }

    [Test]
    public async Task A_slow_reader_takes_its_time_over_a_reply()
    {
        var time = new NapClock();
        await using var bot = await Connected(time);
        bot.Network.ReadBytesPerSecond = 50_000;

        var call = await Finish(bot, time, Call(bot, 20_000));

        Assert.That(time.GetElapsedTime(call.Start, call.End).TotalMilliseconds, Is.GreaterThan(250));
    }

    [Test]
    public async Task A_black_hole_lets_a_call_time_out_and_traffic_flows_again_once_it_is_restored()
    {
        var time = new FakeTimeProvider();
        await using var bot = await Connected(time);
        bot.Network.BlackHole();

        var lost = Call(bot);
        time.Advance(TimeSpan.FromSeconds(30));
        await Assert.CatchAsync(() => lost);
        var delayed = Call(bot);
        bot.Network.Restore();
        await delayed;

        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo(new[] { Outcome.Ok, Outcome.Timeout, Outcome.Ok }));
    }

    [Test]
    public async Task A_drop_fails_the_pending_call_as_expected()
    {
        await using var bot = await Connected();
        using var hold = bot.Network.HoldNextReply();
        var call = Call(bot);
        await hold.Reached;

        bot.Network.Drop();

        Assert.That((await Assert.CatchAsync(() => call)).Message, Does.EndWith("dropped by the bot's network"));
        Assert.That((bot.Calls[^1].Outcome, bot.Disconnects.Single()), Is.EqualTo((Outcome.Expected, (Exception)null)));
    }

    [Test]
    public async Task A_held_request_waits_for_its_release_and_the_story_says_so()
    {
        var time = new FakeTimeProvider();
        await using var bot = await Connected(time);
        using var other = bot.Network.HoldNextRequest("AnotherMethod");
        using var hold = bot.Network.HoldNextRequest();
        var call = Call(bot);
        await hold.Reached;

        time.Advance(TimeSpan.FromSeconds(2));
        hold.Release();
        await call;

        var name = bot.Calls[^1].Operation.Name;
        Assert.That(time.GetElapsedTime(0, bot.Calls[^1].InjectedDelay).TotalSeconds, Is.EqualTo(2));
        Assert.That(bot.Notes, Is.EqualTo(new[] { $"request {name} held", $"request {name} released" }));
    }

    [Test]
    public async Task The_delay_hook_sees_each_request_and_reply_with_its_ordinal()
    {
        await using var bot = await Connected();
        var seen = new List<string>();
        bot.Network.ExtraDelay = message =>
        {
            seen.Add($"{message.Kind} {message.Ordinal}");
            return TimeSpan.FromMilliseconds(message is { Kind: MessageKind.Reply, Ordinal: 1 } ? 5 : 0);
        };

        await Call(bot);
        await Call(bot);

        Assert.That(seen, Is.EqualTo(new[] { "Request 0", "Reply 0", "Request 1", "Reply 1" }));
        Assert.That(bot.Calls.Select(call => call.InjectedDelay > 0), Is.EqualTo(new[] { false, false, true }));
    }

    private static async Task<Sample> Finish(TestBot bot, NapClock time, Task call)
    {
        await time.NapThrough(call);
        return bot.Calls[^1];
    }

    private async Task<TestBot> Connected(TimeProvider time = null)
    {
        var bot = new TestBot(scheme, time: time);
        await Call(bot);
        return bot;
    }

    private Task Call(TestBot bot, int bytesEachWay = 0) => scheme == "http"
        ? bot.Http.PostAsync("/echo", new ByteArrayContent(new byte[bytesEachWay])).Soon()
        : bot.Call(new() { Text = new string('x', bytesEachWay) });
}

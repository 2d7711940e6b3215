using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Calls;

/// <summary>A server that sends no headers before its first push.</summary>
[TestFixture("ws")]
[TestFixture("grpc")]
public sealed class HeldHeadersTests(string scheme)
{
    [Test]
    public async Task A_stream_that_is_accepted_once_sent_is_no_slow_call_and_its_refusal_still_counts([Values] bool isRefused)
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        var order = isRefused ? new Order { FailWith = (int)StatusCode.NotFound } : new Order { Sizes = { 1 } };
        order.Text = ProbeService.HoldHeaders;
        var handler = ProbeService.RecordOf(order);
        using var call = bot.Client.Download(order, new Metadata { { "echo-note", "late" } });

        await ((IObservedReader)call.ResponseStream).AcceptOnceSent().Soon();
        Assert.That(call.ResponseHeadersAsync.IsCompleted, Is.False);
        time.Advance(TimeSpan.FromMinutes(5));
        handler.Resume.SetResult();

        if (isRefused)
        {
            Assert.That((await call.ResponseStream.ReadAll().Failure()).StatusCode, Is.EqualTo(StatusCode.NotFound));
        }
        else
        {
            Assert.That(await call.ResponseStream.ReadAll(), Has.Count.EqualTo(1));
            Assert.That((await call.ResponseHeadersAsync).GetValue("echo-note"), Is.EqualTo("late"));
        }

        Outcome[] outcomes = isRefused ? [Outcome.Ok, Outcome.Broke] : [Outcome.Ok];
        Assert.That(bot.Calls.Select(sample => sample.Outcome), Is.EqualTo(outcomes));
        Assert.That(bot.Calls[0].End, Is.EqualTo(bot.Calls[0].Start));
    }

    [Test]
    public async Task A_stream_that_cannot_be_sent_is_not_accepted()
    {
        await using var bot = new TestBot(scheme);
        await bot.Call();
        bot.Network.Drop();

        var error = await ((IObservedReader)bot.Client.Converse().ResponseStream).AcceptOnceSent().Failure();

        Assert.That((error.StatusCode, bot.Calls[^1].Outcome), Is.EqualTo((StatusCode.Unavailable, Outcome.Error)));
    }
}

using System.Threading.Channels;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Libraries;

internal sealed class LibraryConnectionTests : BotFixture
{
    [TestCase("lost", true)]
    [TestCase("closed in order", false)]
    [TestCase("expected", false)]
    [TestCase("dropped by the scenario", false)]
    [TestCase("bot ended", false)]
    public async Task Only_a_loss_that_nobody_asked_for_is_reported_as_one(string how, bool isUnexpected)
    {
        var ends = new Ends();
        await using var bot = new BotHost(BotEnvironment.Of(Services), "test", ends).Spawn<FeedBot>();
        var link = bot.Runtime.TrackConnection("lobby");
        await link.Connect(_ => Task.CompletedTask);
        Assert.That(link.IsConnected);

        var expected = Task.CompletedTask;
        await bot.Runtime.Do(() => { expected = how == "expected" ? link.ExpectDrop() : expected; });
        if (how == "dropped by the scenario")
        {
            bot.Network.Drop();
        }

        await (how == "bot ended" ? bot.DisposeAsync().AsTask() : link.Closed(how == "closed in order" ? null : new IOException("reset")));
        await expected;

        var cause = await ends.Causes.Reader.ReadAsync();
        Assert.That((cause?.Message, link.IsConnected), Is.EqualTo((isUnexpected ? "Lost the connection to lobby: reset" : null, false)));
    }

    [Test]
    public async Task A_loss_right_after_the_connect_is_reported([Values] bool isConnectDoneAtOnce)
    {
        var ends = new Ends();
        await using var bot = new BotHost(BotEnvironment.Of(Services), "test", ends).Spawn<FeedBot>();
        var (link, connected) = (bot.Runtime.TrackConnection("lobby"), new TaskCompletionSource());
        Task connecting = null;

        // The library gives both pieces of news before the bot's scheduler has got to the first.
        await bot.Runtime.Do(() =>
        {
            connecting = link.Connect(_ => isConnectDoneAtOnce ? Task.CompletedTask : connected.Task);
            connected.SetResult();
            link.Closed(new IOException("server full"));
        });
        await connecting;

        var cause = await ends.Causes.Reader.ReadAsync().AsTask().WaitAsync(TimeSpan.FromSeconds(30));
        Assert.That((cause?.Message, link.IsConnected), Is.EqualTo(("Lost the connection to lobby: server full", false)));
    }

    [Test]
    public async Task A_connection_that_came_back_by_itself_ends_with_its_bot()
    {
        var ends = new Ends();
        var bot = new BotHost(BotEnvironment.Of(Services), "test", ends).Spawn<FeedBot>();
        var link = bot.Runtime.TrackConnection("lobby");
        await link.Connect(_ => Task.CompletedTask);
        await link.Closed(null);
        link.Reconnected();
        var wasBack = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
        bot.Runtime.Context.Inbox.Post(() => wasBack.SetResult(link.IsConnected));
        Assert.That(await wasBack.Task);

        await bot.DisposeAsync();

        Assert.That((link.IsConnected, ends.Causes.Reader.Count), Is.EqualTo((false, 2)));
    }

    private sealed class Ends : BotObserver
    {
        public Channel<Exception> Causes { get; } = Channel.CreateUnbounded<Exception>();

        public override void OnDisconnected(BotContext bot, string connectionId, Exception unexpected) =>
            Causes.Writer.TryWrite(unexpected);
    }
}

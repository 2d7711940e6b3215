using Swarm.Bots.Tests.Support;

namespace Swarm.Bots.Tests.Hosting;

internal sealed class BotRuntimeTests : BotFixture
{
    internal interface IDependentModule : IBotModule
    {
        IFeedBotModule Feed { get; }
    }

    [Test]
    public void A_module_gets_the_proxy_of_an_earlier_module_of_its_own_bot()
    {
        var host = NewHost();
        var (one, other) = (host.Spawn<FeedBot>(), host.Spawn<FeedBot>());

        Assert.That(one.Runtime.AddModule<IDependentModule, DependentModule>().Feed, Is.SameAs(one.Feed).And.Not.SameAs(other.Feed));
        Assert.That((one.Name, other.Name), Is.EqualTo(("FeedBot-1", "FeedBot-2")));
    }

    [Test]
    public void A_module_that_comes_before_one_it_needs_is_refused_with_the_cure() => Assert.That(
        () => NewHost().Spawn<BackwardBot>("guest"),
        Throws.InvalidOperationException.With.Message.EqualTo(
            "guest has no module IFeedBotModule yet. Add it with AddModule above the modules that need it."));

    [Test]
    public Task A_disposed_bot_has_disposed_its_modules_once_and_refuses_calls() => Play(async bot =>
    {
        await bot.DisposeAsync();
        await bot.DisposeAsync();

        Assert.That(bot.Feed.Seen, Is.EqualTo(new[] { "disposed" }));
        var error = await Assert.ThrowsAsync<ObjectDisposedException>(bot.Feed.Count);
        Assert.That(error.Message, Does.StartWith("guest has been disposed. A bot spawned in Run ends with its iteration"));
    });

    private sealed class DependentModule(IFeedBotModule feed) : IDependentModule
    {
        public IFeedBotModule Feed => feed;
    }

    private sealed class BackwardBot(BotRuntime runtime) : BotClientBase(runtime)
    {
        public IDependentModule Dependent { get; } = runtime.AddModule<IDependentModule, DependentModule>();
    }
}

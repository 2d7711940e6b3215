using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Time.Testing;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;

namespace Swarm.Bots.Tests.Support;

[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal abstract class BotFixture
{
    protected BotFixture() => Services = new ServiceCollection().AddSingleton<TimeProvider>(Time).AddSwarmBots().BuildServiceProvider();

    protected FakeTimeProvider Time { get; } = new();

    protected IServiceProvider Services { get; }

    protected Recorder Heard { get; } = new();

    protected BotHost NewHost(SchedulerLayout layout = SchedulerLayout.Exclusive) =>
        new(BotEnvironment.Of(Services), "test", Heard, layout);

    /// <summary>Runs a test's body as scenario code, with a subscribed bot.</summary>
    protected Task Play(Func<FeedBot, Task> body, SchedulerLayout layout = SchedulerLayout.Exclusive)
    {
        var host = NewHost(layout);
        return host.Scheduler.RunScenario(async () =>
        {
            var bot = host.Spawn<FeedBot>("guest");
            await bot.Feed.Subscribe();
            await body(bot);
        }).WaitAsync(TimeSpan.FromMinutes(1));
    }

    internal sealed class Recorder : BotObserver
    {
        public ConcurrentQueue<Sample> Samples { get; } = new();

        public ConcurrentQueue<Exception> Failures { get; } = new();

        public override void OnFinished(BotContext bot, in Sample sample) => Samples.Enqueue(sample);

        public override void OnFailed(BotContext bot, Exception cause) => Failures.Enqueue(cause);

        public Sample Only(string name) => Samples.Single(sample => sample.Operation.Name == name);
    }
}

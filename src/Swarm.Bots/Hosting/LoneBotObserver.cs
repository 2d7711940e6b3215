using Swarm.Abstractions;

namespace Swarm.Bots.Hosting;

/// <summary>Stands in for the engine beside a lone bot: a failure that nobody awaits ends the bot's pending work.</summary>
internal sealed class LoneBotObserver : BotObserver
{
    public LoneBotObserver(BotEnvironment environment)
    {
        Secrets = new InstanceSecrets(environment.Secrets);
        Host = new BotHost(environment, $"bot-{Guid.NewGuid():N}"[..12], this) { ReportsFailureOnDispose = true };
        Host.Begin(iteration: null, (ulong)Random.Shared.NextInt64());
    }

    public BotHost Host { get; }

    public override InstanceSecrets Secrets { get; }

    public override void OnFailed(BotContext? bot, Exception cause) => Host.Inbox.Post(() => Host.Fail(cause));
}

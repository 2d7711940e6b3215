namespace Swarm.Bots.Hosting;

/// <summary>Tells a dependency injection scope which bot it belongs to.</summary>
internal sealed class CurrentBot
{
    public BotRuntime Runtime
    {
        get => field ?? throw new InvalidOperationException(
            "This service belongs to a bot. Ask for it in a bot's or module's constructor, or from the bot's Runtime.");
        set;
    }
}

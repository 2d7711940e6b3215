namespace Game.Bots;

/// <summary>What game clients and dedicated servers share: a connection and a session.</summary>
public abstract class GameBot(BotRuntime runtime) : BotClientBase(runtime)
{
    public BotConnection Connection { get; } = runtime.GetService<BotConnection>();

    public IAccountBotModule Account { get; } = runtime.AddModule<IAccountBotModule, AccountBotModule>();

    public PlayerId PlayerId => Account.PlayerId;
}

namespace MyGame.Load;

// One simulated game client, with a connection of its own. Give it a module for each feature of your game.
public sealed class Player(BotRuntime runtime) : BotClientBase(runtime)
{
    public IChatModule Chat { get; } = runtime.AddModule<IChatModule, ChatModule>();
}

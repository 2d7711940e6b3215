namespace MyGame.Load;

// One simulated game client, with a UDP port of its own. Give it a module for each feature of your game.
public sealed class Player(BotRuntime runtime) : BotClientBase(runtime)
{
    public IMatchModule Match { get; } = runtime.AddModule<IMatchModule, MatchModule>();
}

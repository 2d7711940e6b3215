namespace Game.Bots;

/// <summary>The pushes that a client subscribes to when it logs in.</summary>
[Flags]
public enum Feeds
{
    None = 0,
    Group = 1,
    Friends = 2,
    Match = 4,
    Rewards = 8,
    Lobby = 16,

    /// <summary>Everything about the player, which leaves out the lobby.</summary>
    Personal = Group | Friends | Match | Rewards,
}

namespace Game.Bots;

/// <summary>One player's game. Each module is made on first use, so a bot pays only for the features that it plays.</summary>
public sealed class GameClient(BotRuntime runtime) : GameBot(runtime)
{
    private Feeds _feeds;

    public IPingBotModule Ping => field ??= Runtime.AddModule<IPingBotModule, PingBotModule>();

    public IWebBotModule Web => field ??= Runtime.AddModule<IWebBotModule, WebBotModule>();

    public IProfileBotModule Profile => field ??= Runtime.AddModule<IProfileBotModule, ProfileBotModule>();

    public IFriendsBotModule Friends => field ??= Runtime.AddModule<IFriendsBotModule, FriendsBotModule>();

    public IGroupBotModule Group => field ??= Runtime.AddModule<IGroupBotModule, GroupBotModule>();

    public ILobbyBotModule Lobby => field ??= Runtime.AddModule<ILobbyBotModule, LobbyBotModule>();

    public IMatchBotModule Match => field ??= Runtime.AddModule<IMatchBotModule, MatchBotModule>();

    public IRewardsBotModule Rewards => field ??= Runtime.AddModule<IRewardsBotModule, RewardsBotModule>();

    public IZoneBotModule Zone => field ??= Runtime.AddModule<IZoneBotModule, ZoneBotModule>();

    public IArenaBotModule Arena => field ??= Runtime.AddModule<IArenaBotModule, ArenaBotModule>();

    public IAdminBotModule Admin => field ??= Runtime.AddModule<IAdminBotModule, AdminBotModule>();

    /// <summary>Connects, logs in and subscribes. When it returns, the state of each of those modules is true.</summary>
    public async Task Login(Feeds feeds = Feeds.Group)
    {
        _feeds = feeds;
        await Account.Login();
        await Task.WhenAll(
            feeds.HasFlag(Feeds.Group) ? Group.Subscribe() : Task.CompletedTask,
            feeds.HasFlag(Feeds.Friends) ? Friends.Subscribe() : Task.CompletedTask,
            feeds.HasFlag(Feeds.Match) ? Match.Subscribe() : Task.CompletedTask,
            feeds.HasFlag(Feeds.Rewards) ? Rewards.Subscribe() : Task.CompletedTask,
            feeds.HasFlag(Feeds.Lobby) ? Lobby.Subscribe() : Task.CompletedTask);
    }

    /// <summary>After a drop or a disconnect: comes back as the same player, with the same feeds.</summary>
    public Task Reconnect() => Login(_feeds);
}

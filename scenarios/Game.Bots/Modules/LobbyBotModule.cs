using Grpc.Core;
using static Game.Protocol.LobbyUpdate;

namespace Game.Bots;

public interface ILobbyBotModule : IBotModule
{
    /// <summary>Everyone in the lobby. Chat is not kept: listen for it.</summary>
    IReadOnlyDictionary<PlayerId, LobbyPlayer> Players { get; }

    StreamSubscription<LobbyUpdate> Subscription { get; }

    /// <summary>The player is in the lobby while this subscription lasts.</summary>
    Task Subscribe();

    Task SendChat(string text);

    Task ReportGame(bool won);
}

internal sealed class LobbyBotModule(BotRuntime runtime)
    : FeedBotModule<LobbyService.LobbyServiceClient, LobbyUpdate>(runtime), ILobbyBotModule
{
    private readonly Dictionary<PlayerId, LobbyPlayer> _players = [];

    public IReadOnlyDictionary<PlayerId, LobbyPlayer> Players => _players;

    public async Task SendChat(string text) => await Client.SendChatAsync(new() { Text = text });

    public async Task ReportGame(bool won) => await Client.ReportGameAsync(new() { Won = won });

    protected override AsyncServerStreamingCall<LobbyUpdate> OpenFeed() => Client.Subscribe(new());

    protected override bool IsSnapshot(LobbyUpdate update) => update.PlayerList is not null;

    protected override void Apply(LobbyUpdate update)
    {
        switch (update.KindCase)
        {
            case KindOneofCase.PlayerList:
                _players.Clear();
                Put(update.PlayerList.Players);
                break;
            case KindOneofCase.Changes:
                Put(update.Changes.Changed);
                foreach (var player in update.Changes.Left)
                {
                    _players.Remove(player);
                }

                break;
        }
    }

    private void Put(IEnumerable<LobbyPlayer> entries)
    {
        foreach (var entry in entries)
        {
            _players[entry.Player] = entry;
        }
    }
}

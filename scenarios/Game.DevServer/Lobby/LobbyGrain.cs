using Game.DevServer.Pushes;

namespace Game.DevServer.Lobby;

internal interface ILobbyGrain : IGrainWithIntegerKey
{
    Task Enter(long player);

    Task Leave(long player);

    Task Chat(long player, string text);

    Task ReportGame(long player, bool won);
}

[KeepAlive]
internal sealed class LobbyGrain(Feed<LobbyUpdate> feed, DevServerOptions options) : Grain, ILobbyGrain
{
    private const int StartingRating = 1500;
    private const int RatingStep = 16;

    // An entry is replaced, never changed: pushes that wait to be sent still hold the old one.
    private readonly Dictionary<long, LobbyPlayer> _players = [];
    private readonly HashSet<long> _changed = [];

    public override Task OnActivateAsync(CancellationToken cancellationToken)
    {
        if (options.LobbyTickMs > 0)
        {
            var tick = TimeSpan.FromMilliseconds(options.LobbyTickMs);
            this.RegisterGrainTimer(PublishChanges, tick, tick);
        }

        return Task.CompletedTask;
    }

    public Task Enter(long player)
    {
        _players.TryAdd(player, new LobbyPlayer { Player = player, Rating = StartingRating });
        feed.Push(player, WholeList());
        return Changed(player);
    }

    public Task Leave(long player) => !feed.IsSubscribed(player) && _players.Remove(player) ? Changed(player) : Task.CompletedTask;

    public Task Chat(long player, string text)
    {
        var line = new ChatLine { From = Present(player).Player, Text = text };
        feed.Push(_players.Keys, new() { Chat = line });
        return Task.CompletedTask;
    }

    public Task ReportGame(long player, bool won)
    {
        var before = Present(player);
        _players[player] = new(before) { Games = before.Games + 1, Rating = before.Rating + (won ? RatingStep : -RatingStep) };
        return Changed(player);
    }

    private LobbyPlayer Present(long player) =>
        _players.GetValueOrDefault(player) ?? throw new RefusedException(StatusCode.FailedPrecondition, "The player is not in the lobby.");

    private Task Changed(long player)
    {
        _changed.Add(player);
        return options.LobbyTickMs == 0 ? PublishChanges() : Task.CompletedTask;
    }

    private Task PublishChanges()
    {
        if (_changed.Count > 0)
        {
            feed.Push(_players.Keys, options.FullLobbyList ? WholeList() : Difference());
            _changed.Clear();
        }

        return Task.CompletedTask;
    }

    private LobbyUpdate WholeList() => new() { PlayerList = new() { Players = { _players.Values } } };

    private LobbyUpdate Difference() => new()
    {
        Changes = new()
        {
            Changed = { _changed.Where(_players.ContainsKey).Select(player => _players[player]) },
            Left = { _changed.Where(player => !_players.ContainsKey(player)).Select(player => (PlayerId)player) },
        },
    };
}

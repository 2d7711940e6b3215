using Microsoft.Extensions.DependencyInjection;

namespace Game.Tests;

/// <summary>Bots with no agent, for poking at the backend.</summary>
internal sealed class LoneBots(GameBackend server) : IAsyncDisposable
{
    private readonly List<GameClient> _clients = [];
    private readonly ServiceProvider _services =
        new ServiceCollection().AddSwarmBots().AddSwarmTransport(server.WebSocket).BuildServiceProvider();

    public GameClient Spawn()
    {
        _clients.Add(_services.SpawnBot<GameClient>());
        return _clients[^1];
    }

    public async Task<GameClient> LoggedIn(Feeds feeds = Feeds.Group)
    {
        var client = Spawn();
        await client.Login(feeds);
        return client;
    }

    public async ValueTask DisposeAsync()
    {
        await Task.WhenAll(_clients.Select(client => client.DisposeAsync().AsTask()));
        await _services.DisposeAsync();
    }
}

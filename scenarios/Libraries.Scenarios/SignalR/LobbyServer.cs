using System.Collections.Concurrent;
using System.Net;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.Extensions.DependencyInjection;

namespace Libraries.Scenarios.SignalR;

/// <summary>Serves <see cref="LobbyHub"/> on loopback, and counts for itself.</summary>
public sealed class LobbyServer : IAsyncDisposable
{
    private readonly ConcurrentDictionary<string, Room> _rooms = new();
    private readonly WebApplication _app;
    private long _calls;
    private long _pushes;

    private LobbyServer(int port)
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, port));
        builder.Services.AddSingleton(this).AddRouting().AddSignalR();
        _app = builder.Build();
        _app.MapHub<LobbyHub>("/lobby");
        _app.MapGet("/calls", () => Calls);
    }

    public Uri Address => new($"{_app.Urls.Single()}/lobby");

    /// <summary>Whether two players who ask at nearly the same moment both get a room's seat.</summary>
    public bool LastSeatBug { get; set; }

    public long Calls => Volatile.Read(ref _calls);

    public long Pushes => Volatile.Read(ref _pushes);

    /// <param name="port">Zero for any that is free.</param>
    /// <param name="cancellation">Gives the start up.</param>
    public static async Task<LobbyServer> Start(int port = 0, CancellationToken cancellation = default)
    {
        var server = new LobbyServer(port);
        await server._app.StartAsync(cancellation);
        return server;
    }

    public static async Task<LocalBackend> StartForRun(IReadOnlyDictionary<string, string> options, CancellationToken cancellation)
    {
        if (options.Keys.FirstOrDefault(key => key != nameof(LastSeatBug)) is { } unknown)
        {
            throw new ArgumentException($"The hub has no option \"{unknown}\". Its only one is {nameof(LastSeatBug)}.");
        }

        var hasBug = bool.Parse(options.GetValueOrDefault(nameof(LastSeatBug), bool.FalseString));
        var server = await Start(port: 0, cancellation);
        server.LastSeatBug = hasBug;
        return new LocalBackend(server.Address, server);
    }

    public ValueTask DisposeAsync() => _app.DisposeAsync();

    internal Room RoomNamed(string name) => _rooms.GetOrAdd(name, static _ => new Room());

    internal void CountCall() => Interlocked.Increment(ref _calls);

    internal void CountPushes(int count) => Interlocked.Add(ref _pushes, count);

    internal sealed class Room
    {
        public int Members;
        public bool IsTaken;
    }
}

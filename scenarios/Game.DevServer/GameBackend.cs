using System.Net;
using Game.DevServer.Accounts;
using Game.DevServer.Admin;
using Game.DevServer.Arena;
using Game.DevServer.Friends;
using Game.DevServer.Groups;
using Game.DevServer.Hosting;
using Game.DevServer.Lobby;
using Game.DevServer.Matches;
using Game.DevServer.Ping;
using Game.DevServer.Pushes;
using Game.DevServer.Rewards;
using Game.DevServer.Zone;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Orleans.Configuration;
using Swarm;

namespace Game.DevServer;

/// <summary>The whole backend in one process: Kestrel in front, a one-silo Orleans cluster behind, both on loopback.</summary>
public sealed class GameBackend : IAsyncDisposable
{
    private readonly WebApplication _app;
    private readonly Listeners _listeners;

    private GameBackend(WebApplication app, Listeners listeners) =>
        (_app, _listeners, Arena) = (app, listeners, app.Services.GetRequiredService<ArenaServer>().EndPoint);

    public Uri WebSocket => new(_listeners.Web("ws"), "/ws");

    public Uri Rest => _listeners.Web("http");

    public Uri Grpc => _listeners.Grpc;

    /// <summary>Where the realtime matches listen for UDP.</summary>
    public IPEndPoint Arena { get; }

    /// <summary>The backend's own counts, as <c>GET /stats</c> gives them.</summary>
    public ServerStats Stats => _app.Services.GetRequiredService<Counters>().Read();

    /// <exception cref="IOException">A port is taken, or the certificate cannot be read.</exception>
    public static async Task<GameBackend> Start(DevServerOptions options)
    {
        var listeners = new Listeners(options);

        // The empty builder reads no settings file and no variables, so the working directory does not matter.
        var builder = WebApplication.CreateEmptyBuilder(new() { ContentRootPath = AppContext.BaseDirectory });
        builder.WebHost.UseKestrelCore().ConfigureKestrel(listeners.Configure);
        builder.UseOrleans(silo => ConfigureSilo(Tracing.IsWanted ? silo.AddActivityPropagation() : silo));
        builder.Logging.AddSimpleConsole().AddFilter(IsWorthLogging);
        AddServices(builder.Services, options);
        var apis = new GrpcApis(builder.Services)
            .Add<PingApi>().Add<AccountApi>().Add<ProfileApi>().Add<FriendsApi>().Add<GroupApi>().Add<LobbyApi>()
            .Add<MatchApi>().Add<HostingApi>().Add<RewardsApi>().Add<ZoneApi>().Add<ArenaApi>().Add<AdminApi>();

        var app = builder.Build();
        apis.Map(app);
        MapRest(app);
        try
        {
            await app.StartAsync();
            return new GameBackend(app, listeners);
        }
        catch
        {
            await app.DisposeAsync();
            throw;
        }
    }

    /// <summary>Also serves bots of this process, with no socket, at the address that it returns.</summary>
    public Uri ListenInMemory(string name)
    {
        _app.Lifetime.ApplicationStopping.Register(_app.Services.ListenInMemory(name).Dispose);
        return new Uri($"memory://{name}");
    }

    public async ValueTask DisposeAsync()
    {
        // Nothing here outlives the process, so a graceful stop would only wait for streams that never end.
        _app.Services.GetRequiredService<Connections>().DropAll();
        await _app.StopAsync(new CancellationToken(canceled: true));
        await _app.DisposeAsync();
    }

    private static void AddServices(IServiceCollection services, DevServerOptions options)
    {
        services.AddSingleton(options).AddSingleton(TimeProvider.System).AddSingleton(typeof(Feed<>));
        services.AddSingleton<Counters>().AddSingleton<Connections>().AddSingleton<Freezer>().AddSingleton<ArenaServer>();
        services.AddSingleton<Tokens>().AddSingleton<PlayerIds>().AddSingleton<AccountStore>();
        services.AddSingleton<TelemetryQueue>().AddSingleton<MetricsPage>();
        services.AddSingleton<IHostLifetime, OwnedLifetime>().AddSingleton<CallInterceptor>();
        services.AddGrpc(grpc => grpc.Interceptors.Add<CallInterceptor>());
    }

    private static void MapRest(WebApplication app)
    {
        var rest = app.MapGroup("").AddEndpointFilter<RestFilter>();
        rest.MapGet("/", () => "The sample game's backend is up.\n");
        rest.MapUsers();
        rest.MapAdmin();

        // Outside the group, so that a scrape is not counted as a call.
        app.MapGet("/metrics", (MetricsPage page) => page.Write());
    }

    private static void ConfigureSilo(ISiloBuilder silo) => silo
        .UseLocalhostClustering(gatewayPort: 0)
        // A lone silo never dials its own address, so it can listen anywhere, and many DevServers can share a machine.
        .Configure<EndpointOptions>(endpoints => endpoints.SiloListeningEndpoint = new IPEndPoint(IPAddress.Loopback, 0))
        .Configure<ClusterMembershipOptions>(membership => membership.LivenessEnabled = false)
        .Configure<GrainCollectionOptions>(collection =>
        {
            collection.CollectionAge = Limits.OfflineMemory;
            collection.CollectionQuantum = Limits.OfflineMemory / 6;
        });

    // The host's own start-up errors reach the caller of Start.
    private static bool IsWorthLogging(string? category, LogLevel level) =>
        level >= LogLevel.Error && category?.Contains(".Hosting.", StringComparison.Ordinal) != true;
}

using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.DependencyInjection;
using Swarm;

namespace Game.DevServer.Hosting;

/// <summary>Serves each ordinary gRPC service class twice: over the WebSocket, and as native gRPC.</summary>
internal sealed class GrpcApis(IServiceCollection services)
{
    private readonly List<Action<WebApplication>> _nativeRoutes = [];

    public GrpcApis Add<TService>()
        where TService : class
    {
        services.AddSingleton<TService>().AddSwarmServer(server => server.AddService<TService>());
        _nativeRoutes.Add(app => app.MapGrpcService<TService>());
        return this;
    }

    public void Map(WebApplication app)
    {
        app.MapSwarmWebSocket("/ws");
        _nativeRoutes.ForEach(map => map(app));
    }
}

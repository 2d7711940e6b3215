using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Swarm.Transport.AspNetCore.Connections;
using Swarm.Transport.Carriers;

namespace Swarm;

/// <summary>Serves ordinary gRPC service classes over Swarm's envelope.</summary>
public static class SwarmServerExtensions
{
    /// <summary>Registers the server end, and gRPC's own services with it.</summary>
    public static IServiceCollection AddSwarmServer(this IServiceCollection services, Action<SwarmServerOptions> configure)
    {
        services.AddGrpc();
        services.AddOptions<SwarmServerOptions>()
            .Configure(configure)
            .Validate(options => options.MaxFrameBytes is >= 1 and <= 1 << 30, "MaxFrameBytes must be from 1 to 1073741824.")
            .Validate(options => options.MaxOpenCalls >= 1, "MaxOpenCalls must be 1 or more.")
            .Validate(options => options.MaxUnsentBytes >= 1, "MaxUnsentBytes must be 1 or more.");
        services.TryAddSingleton<ChannelServer>();
        return services;
    }

    /// <summary>Accepts <c>ws://</c> and <c>wss://</c> clients at a route such as <c>/ws</c>.</summary>
    public static IEndpointConventionBuilder MapSwarmWebSocket(this IEndpointRouteBuilder endpoints, string pattern)
    {
        ArgumentNullException.ThrowIfNull(endpoints);
        var pipeline = endpoints.CreateApplicationBuilder().UseWebSockets();
        pipeline.Run(ServerOf(endpoints.ServiceProvider).ServeWebSocket);
        return endpoints.Map(pattern, pipeline.Build());
    }

    /// <summary>Makes a Kestrel endpoint accept <c>tcp://</c> clients, or <c>tcps://</c> ones after <c>UseHttps</c>.</summary>
    public static IConnectionBuilder UseSwarmTcp(this IConnectionBuilder listener)
    {
        ArgumentNullException.ThrowIfNull(listener);
        return listener.Run(connection => ServerOf(listener.ApplicationServices).ServeTcp(connection));
    }

    /// <summary>Accepts clients of this process at <c>memory://NAME</c>, until the result is disposed.</summary>
    public static IDisposable ListenInMemory(this IServiceProvider services, string name)
    {
        var server = ServerOf(services);
        return MemoryCarrier.Listen(name, server.Options.MaxFrameBytes, server.ServeInMemory);
    }

    private static ChannelServer ServerOf(IServiceProvider services) => services.GetService<ChannelServer>()
        ?? throw new InvalidOperationException("The server end is not registered. Call services.AddSwarmServer first.");
}

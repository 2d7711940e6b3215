using System.Collections.Frozen;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Connections.Features;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using Swarm.Transport.AspNetCore.Calls;
using Swarm.Transport.Carriers;

namespace Swarm.Transport.AspNetCore.Connections;

/// <summary>What all connections share, and the way in from each carrier.</summary>
internal sealed class ChannelServer(IServiceProvider services, IOptions<SwarmServerOptions> options, ILogger<ChannelServer> logger)
{
    public SwarmServerOptions Options { get; } = options.Value;

    public FrozenDictionary<string, ServerMethod> Methods { get; } =
        options.Value.Services.Values.SelectMany(bind => bind(services)).ToFrozenDictionary(method => method.FullName);

    public IServiceScopeFactory Scopes { get; } = services.GetRequiredService<IServiceScopeFactory>();

    public TimeProvider Time { get; } = services.GetService<TimeProvider>() ?? TimeProvider.System;

    public ILogger Logger => logger;

    public CancellationToken Stopping { get; } = services.GetService<IHostApplicationLifetime>()?.ApplicationStopping ?? default;

    public async Task ServeWebSocket(HttpContext http)
    {
        if (!http.WebSockets.IsWebSocketRequest)
        {
            http.Response.StatusCode = StatusCodes.Status400BadRequest;
            await http.Response.WriteAsync("This address takes WebSocket connections only.", http.RequestAborted);
            return;
        }

        using var socket = await http.WebSockets.AcceptWebSocketAsync(http.WebSockets.WebSocketRequestedProtocols.FirstOrDefault());
        await new ServerConnection(this, new ServerWebSocketCarrier(socket, Options.MaxFrameBytes), Caller.Of(http)).Serve();
    }

    public Task ServeTcp(ConnectionContext connection)
    {
        var (input, output) = (connection.Transport.Input.AsStream(), connection.Transport.Output.AsStream());
        var carrier = new LengthPrefixedCarrier(input, output, Options.MaxFrameBytes, connection.Abort, connection.Abort);
        var caller = new Caller(connection.ConnectionId, connection.LocalEndPoint, connection.RemoteEndPoint)
        {
            Certificate = connection.Features.Get<ITlsConnectionFeature>()?.ClientCertificate,
            User = connection.Features.Get<IConnectionUserFeature>()?.User,
        };
        return new ServerConnection(this, carrier, caller).Serve();
    }

    // Through the thread pool, so that the server inherits nothing from the client's context.
    public void ServeInMemory(IFrameCarrier carrier) => ThreadPool.UnsafeQueueUserWorkItem(
        static connection => _ = connection.Serve(),
        new ServerConnection(this, carrier, new Caller(Guid.NewGuid().ToString("N"), null, null)),
        preferLocal: false);
}

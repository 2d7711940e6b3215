using Microsoft.AspNetCore.Builder;
#if (grpc)
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Server.Kestrel.Core;
#endif
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace MyGame.Load;

// Stands in for your backend when a run names no target. It shares the bots' process, so its figures say little.
internal static class ExampleServer
{
    public static async Task<LocalBackend> Start(CancellationToken cancellation)
    {
        var builder = WebApplication.CreateSlimBuilder(["--urls=http://127.0.0.1:0"]);
        builder.Logging.SetMinimumLevel(LogLevel.Warning);
        builder.Services.AddSingleton<IHostLifetime, IgnoreCtrlC>();
#if (websocket)
        builder.Services.AddSingleton<ChatService>();
        builder.Services.AddSwarmServer(server => server.AddService<ChatService>());
#elseif (grpc)
        builder.Services.AddSingleton<ChatService>();
        builder.Services.AddGrpc();

        // Without TLS, a port serves gRPC only if it speaks nothing but HTTP/2.
        builder.WebHost.ConfigureKestrel(kestrel => kestrel.ConfigureEndpointDefaults(port => port.Protocols = HttpProtocols.Http2));
#elseif (signalr)
        builder.Services.AddSignalR();
#endif

        var app = builder.Build();
#if (websocket)
        app.MapSwarmWebSocket("/ws");
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri($"ws://{new Uri(app.Urls.Single()).Authority}/ws"), app);
#elseif (json)
        app.UseWebSockets();
        app.Map("/ws", new ChatSockets().Serve);
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri($"ws://{new Uri(app.Urls.Single()).Authority}/ws"), app);
#elseif (grpc)
        app.MapGrpcService<ChatService>();
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri($"grpc://{new Uri(app.Urls.Single()).Authority}"), app);
#elseif (signalr)
        app.MapHub<ChatHub>("/chat");
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri($"{app.Urls.Single()}/chat"), app);
#else
        new ChatApi().Map(app);
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri(app.Urls.Single()), app);
#endif
    }

    // On Ctrl-C, running iterations may finish. Swarm stops the backend after them.
    private sealed class IgnoreCtrlC : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}

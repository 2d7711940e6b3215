using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace MyGame.Load;

// Stands in for your backend when a run names no target. It shares the bots' process, so its figures say little.
internal static class ChatServer
{
    public static async Task<LocalBackend> Start(CancellationToken cancellation)
    {
        var builder = WebApplication.CreateSlimBuilder(["--urls=http://127.0.0.1:0"]);
        builder.Logging.SetMinimumLevel(LogLevel.Warning);
        builder.Services.AddSingleton<IHostLifetime, IgnoreCtrlC>();
        builder.Services.AddSingleton<ChatService>();
        builder.Services.AddSwarmServer(server => server.AddService<ChatService>());

        var app = builder.Build();
        app.MapSwarmWebSocket("/ws");
        await app.StartAsync(cancellation);
        return new LocalBackend(new Uri($"ws://{new Uri(app.Urls.Single()).Authority}/ws"), app);
    }

    // On Ctrl-C, running iterations may finish. Swarm stops the backend after them.
    private sealed class IgnoreCtrlC : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}

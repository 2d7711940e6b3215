using System.Net;
using System.Net.WebSockets;
using System.Text;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;

namespace Swarm.Transport.Tests.Lending;

/// <summary>Sets a cookie at <c>/login</c>. Anywhere else it accepts a WebSocket, and greets it with its own cookies.</summary>
internal sealed class GreetingServer(WebApplication app) : IAsyncDisposable
{
    public string Authority => new Uri(app.Urls.Single()).Authority;

    public static async Task<GreetingServer> Start()
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        var app = builder.Build();
        app.UseWebSockets().Run(async http =>
        {
            if (http.Request.Path == "/login")
            {
                http.Response.Headers.SetCookie = "session=s1";
                return;
            }

            using var socket = await http.WebSockets.AcceptWebSocketAsync();
            await socket.SendAsync(
                Encoding.UTF8.GetBytes(http.Request.Headers.Cookie.ToString()), WebSocketMessageType.Text, true, default);
            await socket.ReceiveAsync(new byte[1], default);
        });
        await app.StartAsync();
        return new GreetingServer(app);
    }

    public ValueTask DisposeAsync() => app.DisposeAsync();
}

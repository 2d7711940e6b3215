using System.Net;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Server.Kestrel.Core;

namespace Swarm.Transport.Tests.Support;

/// <summary>A web server of one test's own, with a plain port and one whose certificate is for <see cref="Certificates.Names"/>.</summary>
internal sealed class Site : IAsyncDisposable
{
    private readonly WebApplication _app;
    private ListenOptions _plain;
    private ListenOptions _secure;

    private Site(RequestDelegate handle)
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrel(kestrel =>
        {
            kestrel.Listen(IPAddress.Loopback, 0, listener => _plain = listener);
            kestrel.Listen(IPAddress.Loopback, 0, listener => _secure = listener.UseHttps(Backend.Certificates.NamedServer));
        });
        _app = builder.Build();
        _app.UseWebSockets().Run(handle);
    }

    public int PlainPort => _plain.IPEndPoint.Port;

    public int SecurePort => _secure.IPEndPoint.Port;

    /// <summary>Entries that lead every name to this server.</summary>
    public string[] Resolve => [$"*:{PlainPort}:127.0.0.1", $"*:{SecurePort}:127.0.0.1"];

    public static async Task<Site> Start(RequestDelegate handle)
    {
        var site = new Site(handle);
        await site._app.StartAsync();
        return site;
    }

    public Uri Address(string scheme = "http", string path = "/", string host = "127.0.0.1") =>
        new($"{scheme}://{host}:{(scheme is "wss" or "https" or "grpcs" ? SecurePort : PlainPort)}{path}");

    public async ValueTask DisposeAsync()
    {
        await _app.StopAsync(new CancellationToken(canceled: true));
        await _app.DisposeAsync();
    }
}

using System.Net;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;

namespace Swarm.Tests.Shared;

/// <summary>An HTTP server on a free loopback port. It answers once its handler has returned, with 200 unless that set a status.</summary>
internal sealed class WebServer : IDisposable, IAsyncDisposable
{
    private readonly WebApplication _app;

    public WebServer(RequestDelegate handle)
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        _app = builder.Build();
        _app.Run(handle);
        _app.StartAsync().GetAwaiter().GetResult();
        Url = $"{_app.Urls.Single()}/";
    }

    public string Url { get; }

    public bool IsListening { get; private set; } = true;

    public async ValueTask DisposeAsync()
    {
        if (IsListening)
        {
            IsListening = false;
            await _app.StopAsync(new CancellationToken(canceled: true)).ConfigureAwait(false);
            await _app.DisposeAsync().ConfigureAwait(false);
        }
    }

    public void Dispose() => DisposeAsync().AsTask().GetAwaiter().GetResult();
}

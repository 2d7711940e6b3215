using System.Net;
using System.Net.Sockets;

namespace Swarm.Agent.Tests.Support;

/// <summary>An HTTP server on loopback that answers each request with the status its handler gives.</summary>
internal sealed class WebServer : IAsyncDisposable
{
    private readonly HttpListener _listener = new();
    private readonly Task _serving;

    public WebServer(Func<HttpListenerRequest, Task<int>> handle)
    {
        using (var free = new TcpListener(IPAddress.Loopback, 0))
        {
            free.Start();
            Url = new Uri($"http://{free.LocalEndpoint}/");
        }

        _listener.Prefixes.Add(Url.ToString());
        _listener.Start();
        _serving = Task.Run(async () =>
        {
            while (true)
            {
                _ = Answer(await _listener.GetContextAsync(), handle);
            }
        });
    }

    public Uri Url { get; }

    public bool IsListening => _listener.IsListening;

    public async ValueTask DisposeAsync()
    {
        _listener.Close();
        await _serving.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }

    private static async Task Answer(HttpListenerContext context, Func<HttpListenerRequest, Task<int>> handle)
    {
        using var response = context.Response;
        response.StatusCode = await handle(context.Request);
        response.ContentLength64 = 0;
    }
}

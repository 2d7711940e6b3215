using System.Net;
using Swarm.Agent.Reports;

namespace Swarm.Reports.Tests.Fixtures;

/// <summary>A server on a free loopback port that answers 200 once its handler has returned.</summary>
internal sealed class WebServer : IDisposable
{
    private readonly HttpListener _listener = new() { IgnoreWriteExceptions = true };

    public WebServer(Func<HttpListenerRequest, Task> handle)
    {
        var address = new ListenAddress(IPAddress.Loopback, 0).WithPort();
        address.ApplyTo(_listener);
        _listener.Start();
        Url = address.Url;
        _ = Task.Run(async () =>
        {
            while (_listener.IsListening)
            {
                _ = Answer(await _listener.GetContextAsync());
            }
        });

        async Task Answer(HttpListenerContext context)
        {
            await handle(context.Request);
            context.Response.ContentLength64 = 0;
            context.Response.Close();
        }
    }

    public string Url { get; }

    public void Dispose() => _listener.Close();
}

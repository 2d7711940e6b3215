using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Net;
using Swarm.Agent.Reports;

namespace Swarm.Cluster.Tests.Support;

/// <summary>The server that the test agent's scenarios tell what they do.</summary>
internal sealed class Witness : IDisposable
{
    private readonly HttpListener _listener = new();
    private readonly string _url = new ListenAddress(IPAddress.Loopback, 0).WithPort().Url;

    public Witness()
    {
        _listener.Prefixes.Add(_url);
        _listener.Start();
        _ = Task.Run(Serve);
    }

    public ConcurrentQueue<Request> Requests { get; } = new();

    public string Flag => $"--set Witness={_url}";

    public void Dispose() => _listener.Close();

    private async Task Serve()
    {
        while (_listener.IsListening)
        {
            var context = await _listener.GetContextAsync();
            var parts = context.Request.RawUrl.Split('/')[1..].Select(part => long.Parse(part, CultureInfo.InvariantCulture)).ToArray();
            Requests.Enqueue(new Request(parts[0], parts[1], parts[2], Stopwatch.GetTimestamp()));
            context.Response.OutputStream.Close();
        }
    }

    internal sealed record Request(long Process, long Number, long Value, long At);
}

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;

namespace Swarm.Cluster.Tests.Support;

/// <summary>The server that the test agent's scenarios tell what they do.</summary>
internal sealed class Witness : IDisposable
{
    private readonly WebServer _server;

    public Witness() => _server = new WebServer(context =>
    {
        var parts = context.Request.Path.Value.Split('/')[1..].Select(part => long.Parse(part, CultureInfo.InvariantCulture)).ToArray();
        Requests.Enqueue(new Request(parts[0], parts[1], parts[2], Stopwatch.GetTimestamp()));
        return Task.CompletedTask;
    });

    public ConcurrentQueue<Request> Requests { get; } = new();

    public string Url => _server.Url;

    public string Flag => $"--set Witness={Url}";

    public void Dispose() => _server.Dispose();

    internal sealed record Request(long Process, long Number, long Value, long At);
}

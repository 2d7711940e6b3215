using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;

namespace Swarm.Cluster.Tests.Support;

/// <summary>The server that the test agent's scenarios tell what they do.</summary>
internal sealed class Witness : IDisposable
{
    private readonly WebServer _server;
    private readonly ConcurrentDictionary<long, bool> _arrived = new();
    private readonly TaskCompletionSource _allArrived = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public Witness() => _server = new WebServer(context =>
    {
        var parts = context.Request.Path.Value.Split('/')[1..].Select(part => long.Parse(part, CultureInfo.InvariantCulture)).ToArray();
        if (parts is [var process, -1, var expected])
        {
            return Gather(process, expected);
        }

        Requests.Enqueue(new Request(parts[0], parts[1], parts[2], Stopwatch.GetTimestamp()));
        return Task.CompletedTask;
    });

    public ConcurrentQueue<Request> Requests { get; } = new();

    public string Url => _server.Url;

    public string Flag => $"--set Witness={Url}";

    public void Dispose() => _server.Dispose();

    private Task Gather(long process, long expected)
    {
        _arrived[process] = true;
        if (_arrived.Count >= expected)
        {
            _allArrived.TrySetResult();
        }

        return _allArrived.Task;
    }

    internal sealed record Request(long Process, long Number, long Value, long At);
}

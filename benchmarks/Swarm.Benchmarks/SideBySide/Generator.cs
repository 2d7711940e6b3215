using System.Diagnostics;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>A process that makes load, and the way to ask its server how many requests have come.</summary>
internal sealed record Generator(Child Process, Func<Task<long>> CountRequests) : IDisposable
{
    /// <summary>A server that no other generator uses, and that ends with this one.</summary>
    public IDisposable? OwnServer { get; init; }

    /// <summary>Whether all its users have connected, where the server can tell.</summary>
    public Func<Task<bool>> IsConnected { get; init; } = () => Task.FromResult(true);

    public Task WaitForLoad()
    {
        long? last = null;
        return Process.WaitUntil(async () =>
        {
            // Asking nginx for its count is a request too.
            var (before, now) = (last, last = await CountRequests());
            return now > before + 10 && await IsConnected();
        });
    }

    /// <summary>Holds its CPU time, by the operating system, against the requests that the server counted.</summary>
    public async Task<Work> Measure(TimeSpan window)
    {
        var (requests, cpu, clock) = (await CountRequests(), Process.Cpu, Stopwatch.StartNew());
        await Task.Delay(window);
        return new Work(await CountRequests() - requests, Process.Cpu - cpu, clock.Elapsed);
    }

    public void Dispose()
    {
        Process.Dispose();
        OwnServer?.Dispose();
    }
}

using System.Threading.RateLimiting;

namespace Game.DevServer.Accounts;

/// <summary>Stands in for something slow behind the backend: a few workers, a fixed time for each job, and a bounded queue.</summary>
internal sealed class WorkerPool(string name, int workers, int queueLength, TimeSpan jobTime, TimeProvider time) : IDisposable
{
    private readonly ConcurrencyLimiter _limiter = new(new() { PermitLimit = workers, QueueLimit = queueLength });

    public async Task DoJob()
    {
        using var worker = await _limiter.AcquireAsync();
        if (!worker.IsAcquired)
        {
            throw new RefusedException(StatusCode.Unavailable, $"The {name} queue is full. Try again later.");
        }

        await Task.Delay(jobTime, time);
    }

    public void Dispose() => _limiter.Dispose();
}

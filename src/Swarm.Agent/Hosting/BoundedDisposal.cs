using Swarm.Core.Timing;

namespace Swarm.Agent.Hosting;

/// <summary>Disposes what may hang, or need the thread pool that scenarios have starved. Neither may keep the process alive.</summary>
internal static class BoundedDisposal
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    /// <summary>Disposes whatever is disposable, and says why that failed, or null.</summary>
    public static string? Try(object? owner)
    {
        if (owner is not (IAsyncDisposable or IDisposable))
        {
            return null;
        }

        var disposal = DedicatedThread.Run(() =>
        {
            if (owner is IAsyncDisposable asynchronous)
            {
                return asynchronous.DisposeAsync().AsTask();
            }

            ((IDisposable)owner).Dispose();
            return Task.CompletedTask;
        }).Unwrap();
        return Task.WaitAny([disposal], Limit) < 0 ? $"it took more than {Limit.Seconds}s." : disposal.Exception?.InnerException?.Message;
    }
}

namespace Swarm.Transport.Tests.Support;

/// <summary>Turns a hang into a failure. The limit is far beyond what a loaded machine needs.</summary>
internal static class Waiting
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(30);

    public static Task Soon(this Task task) => task.WaitAsync(Limit);

    public static Task<T> Soon<T>(this Task<T> task) => task.WaitAsync(Limit);

    /// <summary>The exception that a gRPC operation ends with.</summary>
    public static Task<RpcException> Failure(this Task task) => Assert.ThrowsAsync<RpcException>(task.Soon);

    public static Task<List<T>> ReadAll<T>(this IAsyncStreamReader<T> stream) => stream.ReadAllAsync().ToListAsync().AsTask().Soon();

    public static async Task Until(Func<bool> condition, Action step = null)
    {
        using var limit = new CancellationTokenSource(Limit);
        while (!condition())
        {
            step?.Invoke();
            await Task.Delay(1, limit.Token);
        }
    }
}

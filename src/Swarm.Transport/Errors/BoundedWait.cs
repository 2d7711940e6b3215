namespace Swarm.Transport.Errors;

/// <summary>Waits for a peer that may be gone or frozen.</summary>
internal static class BoundedWait
{
    /// <summary>Ends when <paramref name="task"/> does, or after <paramref name="patience"/> of real time. It never throws.</summary>
    public static async Task IgnoringErrors(TimeSpan patience, Task task) =>
        await task.WaitAsync(patience).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
}

namespace Swarm.Transport.Errors;

/// <summary>Waits for a peer that may be gone or frozen.</summary>
internal static class BoundedWait
{
    // A time in which this process could not run is not the peer's, whose answer may be waiting to be read. It uses up only one part.
    private const int Parts = 5;

    /// <summary>Ends when <paramref name="task"/> does, or after <paramref name="patience"/> of real time. It never throws.</summary>
    public static Task IgnoringErrors(TimeSpan patience, Task task) => IgnoringErrors(patience, task, TimeProvider.System);

    public static async Task IgnoringErrors(TimeSpan patience, Task task, TimeProvider time)
    {
        var (part, left) = patience > TimeSpan.Zero ? (patience / Parts, Parts) : (patience, 1);
        do
        {
            await task.WaitAsync(part, time).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
        while (!task.IsCompleted && --left > 0);
    }
}

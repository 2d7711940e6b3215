namespace Swarm.Transport.Carriers;

/// <summary>Waits for a courtesy to a peer that may be gone or frozen.</summary>
internal static class Quietly
{
    /// <summary>Ends when <paramref name="courtesy"/> does, or after <paramref name="patience"/> of real time. It never throws.</summary>
    public static async Task Within(TimeSpan patience, Task courtesy) =>
        await courtesy.WaitAsync(patience).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
}

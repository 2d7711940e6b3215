namespace Swarm.Core.Health;

/// <summary>What the system knows of the thread pool's threads.</summary>
internal static class PoolThreads
{
    /// <summary>How many of them run or wait for a core. Null where the system does not tell.</summary>
    public static int? CountRunnable() =>
        ProcFile.Read<int?>(static () => Directory.EnumerateDirectories("/proc/self/task").Count(IsRunnable));

    // A thread may end while it is being looked at.
    private static bool IsRunnable(string thread) =>
        ProcFile.Read(() => File.ReadAllText($"{thread}/stat").Contains("(.NET TP Worker) R", StringComparison.Ordinal));
}

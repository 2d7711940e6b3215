namespace Swarm.Core.Health;

/// <summary>What the system knows of the thread pool's threads.</summary>
internal static class PoolThreads
{
    /// <summary>Whether one of them runs or waits for a core. False where the system does not tell.</summary>
    public static bool IsAnyRunnable() => ProcFile.Read(static () => Directory.EnumerateDirectories("/proc/self/task").Any(IsRunnable));

    // A thread may end while it is being looked at.
    private static bool IsRunnable(string thread) =>
        ProcFile.Read(() => File.ReadAllText($"{thread}/stat").Contains("(.NET TP Worker) R", StringComparison.Ordinal));
}

using System.Diagnostics;

namespace Swarm.Cluster.Tests.Support;

/// <summary>Waits for what another process does, and has no way to signal.</summary>
internal static class Eventually
{
    public static readonly TimeSpan Limit = TimeSpan.FromMinutes(2);

    public static async Task Holds(Func<bool> condition, Func<string> otherwise)
    {
        for (var start = Stopwatch.GetTimestamp(); !condition(); await Task.Delay(50))
        {
            if (Stopwatch.GetElapsedTime(start) > Limit)
            {
                Assert.Fail(otherwise());
            }
        }
    }
}

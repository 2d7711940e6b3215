namespace Swarm.Cluster.Protocol;

/// <summary>The times that silo, agents and controller agree on.</summary>
internal static class Timing
{
    public static readonly TimeSpan Heartbeat = TimeSpan.FromSeconds(1);

    /// <summary>
    /// How long a grain holds a call that waits for news. A longer wait is many such calls, so none meets the response timeout.
    /// </summary>
    public static readonly TimeSpan LongPoll = TimeSpan.FromSeconds(3);

    public static readonly TimeSpan ResponseTimeout = TimeSpan.FromSeconds(6);

    public static readonly TimeSpan RetryDelay = TimeSpan.FromMilliseconds(200);

    /// <summary>Whoever has been silent for this long is lost.</summary>
    public static readonly TimeSpan Silence = TimeSpan.FromSeconds(10);

    /// <summary>An agent that has been silent for this long is lost even if its process is seen to work.</summary>
    public static readonly TimeSpan SilenceAtWork = TimeSpan.FromMinutes(2);

    /// <summary>How far ahead a moment must be for an order about it to reach every agent first.</summary>
    public static TimeSpan LeadFor(int agents) => TimeSpan.FromMilliseconds(500 + (5 * agents));
}

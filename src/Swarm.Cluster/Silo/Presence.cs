using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Silo;

/// <summary>Tells whether an agent is still there, from its own reports and from the word of the process that started it.</summary>
internal sealed class Presence(TimeProvider time)
{
    private long _heardAt = time.GetTimestamp();
    private long _seenAt = time.GetTimestamp();

    /// <summary>For how long the agent itself has said nothing.</summary>
    public TimeSpan Silence => time.GetElapsedTime(_heardAt);

    public bool IsGone => time.GetElapsedTime(_seenAt) > Timing.Silence || Silence > Timing.SilenceAtWork;

    public void Hear() => _heardAt = _seenAt = time.GetTimestamp();

    public void SeeAtWork() => _seenAt = time.GetTimestamp();
}

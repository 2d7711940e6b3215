namespace Swarm.Abstractions;

/// <summary>The ticks of one job that did not run on time.</summary>
/// <param name="Late">They ran, but over half a period after they could have.</param>
/// <param name="Skipped">They never ran, because Swarm or the job's own code was too far behind.</param>
/// <param name="Held">They never ran, because the job was still awaiting.</param>
internal readonly record struct TickCounts(long Late, long Skipped, long Held)
{
    public static TickCounts operator +(TickCounts one, TickCounts other) =>
        new(one.Late + other.Late, one.Skipped + other.Skipped, one.Held + other.Held);
}

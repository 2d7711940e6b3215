namespace Swarm.Core.Runs;

/// <summary>
/// Says when a count has stood still for too long. Garbage collections are left out: no instance can make progress during one, and on a
/// crowded machine one takes seconds. Times are in timestamp units.
/// </summary>
internal sealed class ProgressWatch(long limit)
{
    private int? _count;
    private long _changedAt;

    /// <param name="count">As it is now.</param>
    /// <param name="now">The timestamp.</param>
    /// <param name="collected">How long the process has paused for collections in all.</param>
    /// <returns>The timestamp at which the limit is reached, unless the count changes or there is another collection.</returns>
    public long Look(int count, long now, long collected)
    {
        if (count != _count)
        {
            (_count, _changedAt) = (count, now - collected);
        }

        return _changedAt + collected + limit;
    }
}

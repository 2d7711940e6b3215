namespace Swarm.Core.Instances;

/// <summary>
/// The pauses of one step: <c>Think</c> and <c>UntilStopping</c>. Times are timestamps. Of pauses that overlap, it follows the longest.
/// </summary>
internal sealed class Pauses
{
    private long _from;
    private long _until;
    private long _longestEarlier;

    public void Clear() => (_from, _until, _longestEarlier) = (0, 0, 0);

    public void Begin(long now, long until)
    {
        if (!IsUnderWay(now) || until - now > _until - _from)
        {
            (_longestEarlier, _from, _until) = (LongestAt(now), now, until);
        }
    }

    /// <summary>Ends a pause that was begun with no end.</summary>
    public void EndOpen(long now) => _until = _until == long.MaxValue ? now : _until;

    public bool IsUnderWay(long now) => now < _until;

    public long LongestAt(long now) => Math.Max(_longestEarlier, Math.Min(now, _until) - _from);
}

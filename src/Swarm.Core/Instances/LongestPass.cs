using Swarm.Core.Timing;

namespace Swarm.Core.Instances;

/// <summary>
/// The longest iteration of one scenario that has passed on this agent, which stuck ones are measured by. The first iterations also pay
/// for compiling code, and ten times that would hide a stuck one for many seconds. Thread-safe.
/// </summary>
internal sealed class LongestPass(RunClock clock, TimeSpan? ofEarlierRun)
{
    private const int WarmPassesNeeded = 3;

    private readonly Lock _gate = new();
    private TimeSpan? _compiledBefore;
    private long _firstEndedAt = long.MaxValue;
    private long _longestCold = -1;
    private long _longestWarm = ofEarlierRun?.Ticks ?? -1;
    private int _warmPasses;

    /// <summary>Null if none has passed. Until later ones show what is ordinary, the first count with their whole time.</summary>
    public TimeSpan? Value
    {
        get
        {
            lock (_gate)
            {
                var ticks = Math.Max(_longestWarm, _warmPasses < WarmPassesNeeded ? _longestCold : -1);
                return ticks < 0 ? null : TimeSpan.FromTicks(ticks);
            }
        }
    }

    /// <summary>Called as the run's clock starts.</summary>
    public void Start() => _compiledBefore = clock.Compiled;

    public void Note(long start, long end)
    {
        var took = clock.Time.GetElapsedTime(start, end).Ticks;
        if (_warmPasses >= WarmPassesNeeded && took <= Volatile.Read(ref _longestWarm))
        {
            return;
        }

        lock (_gate)
        {
            _firstEndedAt = Math.Min(_firstEndedAt, end);
            var isCold = start < _firstEndedAt;
            _warmPasses += isCold || _warmPasses >= WarmPassesNeeded ? 0 : 1;
            _longestCold = isCold ? Math.Max(_longestCold, took) : _longestCold;
            _longestWarm = Math.Max(_longestWarm, isCold ? took - (clock.Compiled - _compiledBefore ?? TimeSpan.Zero).Ticks : took);
        }
    }
}

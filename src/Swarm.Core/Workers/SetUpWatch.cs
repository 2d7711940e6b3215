using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// Compares the looping instances that were asked for with those that got through <c>SetUp</c>. A ramp may lag by an ordinary
/// <c>SetUp</c>, which is learnt from the first few, before the load can have slowed them. Thread-safe.
/// </summary>
internal sealed class SetUpWatch(string scenario, RunClock clock, TimeSpan? runLength)
{
    private const int FirstFew = 10;

    private readonly Lock _gate = new();
    private readonly Dictionary<Worker, long> _wantedSince = [];
    private readonly List<double> _firstSeconds = [];

    // However even they are, SetUps that take most of the run leave most of the load unmade.
    private readonly double _longestOrdinarySeconds = Math.Max(2, runLength?.TotalSeconds / 2 ?? double.MaxValue);
    private (long Count, long Since) _asked;
    private long _ready;
    private long _peakAsked;
    private long _peakReady;
    private long _missed;
    private double _askedSeconds;
    private double _overdueSeconds;
    private InstanceHolders _heldBy;
    private bool _hasEnded;

    public LoadFacts Facts
    {
        get
        {
            lock (_gate)
            {
                return new LoadFacts(scenario)
                {
                    PeakAsked = _peakAsked,
                    PeakReached = _peakReady,
                    Missed = _missed,
                    AskedSeconds = _askedSeconds + (_asked.Count * SecondsOnClockSince(_asked.Since)),
                    OverdueSeconds = _overdueSeconds,
                    HeldBy = _heldBy,
                };
            }
        }
    }

    private double OrdinarySeconds =>
        Math.Min(_longestOrdinarySeconds, _firstSeconds.Count > 0 ? 1 + (2 * _firstSeconds[_firstSeconds.Count / 2]) : double.MaxValue);

    public void OnAsked(long count)
    {
        lock (_gate)
        {
            _askedSeconds += _asked.Count * SecondsOnClockSince(_asked.Since);
            _asked = (_hasEnded ? 0 : count, clock.Now);
            _peakAsked = Math.Max(_peakAsked, _asked.Count);
        }
    }

    public void OnReady(int change)
    {
        lock (_gate)
        {
            _ready += change;
            _peakReady = Math.Max(_peakReady, _ready);
        }
    }

    /// <summary>Starts to time a worker, if it is in <c>SetUp</c> and wanted.</summary>
    public void Watch(Worker worker)
    {
        lock (_gate)
        {
            if (!_hasEnded && worker is { IsSettingUp: true, IsRetired: false })
            {
                _wantedSince.TryAdd(worker, clock.Now);
            }
        }
    }

    public void OnSetUpEnded(Worker worker, bool passed)
    {
        lock (_gate)
        {
            if (!_wantedSince.Remove(worker, out var since))
            {
                return;
            }

            if (passed && _firstSeconds.Count < FirstFew)
            {
                _firstSeconds.Add(clock.Time.GetElapsedTime(since).TotalSeconds);
                _firstSeconds.Sort();
            }

            CountOverdue(since, isPausing: false);
        }
    }

    /// <summary>Hears that the plan no longer wants a worker.</summary>
    public void GiveUp(Worker worker)
    {
        lock (_gate)
        {
            if (_wantedSince.Remove(worker, out var since) && CountOverdue(since, worker.IsPausing))
            {
                _missed++;
            }
        }
    }

    /// <summary>Hears that the plan wants none any more.</summary>
    public void End()
    {
        lock (_gate)
        {
            _hasEnded = true;
            OnAsked(0);
            Array.ForEach([.. _wantedSince.Keys], GiveUp);
        }
    }

    private bool CountOverdue(long since, bool isPausing)
    {
        var overdue = Math.Max(0, SecondsOnClockSince(since) - OrdinarySeconds);
        _overdueSeconds += overdue;
        _heldBy = _heldBy.Add(isPausing ? new(0, overdue, 0) : new(overdue, 0, 0));
        return overdue > 0;
    }

    // The clock waits for the first instances, so their SetUp costs no load.
    private double SecondsOnClockSince(long timestamp) => (clock.ElapsedAt(clock.Now) - clock.ElapsedAt(timestamp)).TotalSeconds;
}

using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Statistics;

/// <summary>One agent's gauges, by name. Past 100 names, new ones share an overflow gauge.</summary>
internal sealed class Gauges
{
    private readonly ConcurrentDictionary<string, Gauge> _gauges = new();

    public Gauge this[string name] => _gauges.TryGetValue(name, out var gauge) ? gauge : _gauges.GetOrAdd(
        _gauges.Count < GaugeNames.MaxNames ? BoundedText.Cut(name, Operation.MaxNameLength) : OperationTable.OverflowName,
        static _ => new Gauge());

    public Dictionary<string, GaugeLevel> Take() => _gauges.ToDictionary(gauge => gauge.Key, gauge => gauge.Value.Take());
}

/// <summary>A level that any thread may raise, lower or set.</summary>
internal sealed class Gauge
{
    private readonly Lock _setting = new();
    private long _value;
    private long _peak;
    private GaugeLevel? _set;

    public void Add(long amount) => Peak.Raise(ref _peak, Interlocked.Add(ref _value, amount));

    /// <summary>Replaces the level, amounts that were added included.</summary>
    public void Set(double level, DateTimeOffset at)
    {
        lock (_setting)
        {
            Volatile.Write(ref _value, 0);
            _set = new GaugeLevel(level, _set is { IsCarriedOver: false } earlier ? Math.Max(earlier.Peak, level) : level) { SetAt = at };
        }
    }

    /// <summary>The level, and its peak since the last call.</summary>
    public GaugeLevel Take()
    {
        var value = Volatile.Read(ref _value);
        var added = new GaugeLevel(value, Math.Max(value, Interlocked.Exchange(ref _peak, value)));
        lock (_setting)
        {
            if (_set is not { } set)
            {
                return added;
            }

            _set = set with { Peak = set.Value, IsCarriedOver = true };
            return set with { Value = set.Value + value, Peak = Math.Max(set.Peak, set.Value + value) };
        }
    }
}

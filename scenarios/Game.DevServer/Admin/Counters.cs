using System.Collections.Concurrent;
using System.Runtime.CompilerServices;

namespace Game.DevServer.Admin;

internal sealed class Counters(Connections connections, TelemetryQueue telemetry)
{
    // Only methods and routes that exist are counted, which bounds the names.
    private readonly ConcurrentDictionary<string, StrongBox<long>> _calls = [];
    private readonly ConcurrentDictionary<int, long> _groupsBySize = [];
    private long _rewards;
    private long _coins;

    public void CallBegan(string name)
    {
        Interlocked.Increment(ref _calls.GetOrAdd(name, static _ => new()).Value);
        telemetry.Record();
    }

    public void GroupGrew(int size)
    {
        _groupsBySize.AddOrUpdate(size, 1, static (_, groups) => groups + 1);
        _groupsBySize.AddOrUpdate(size - 1, 0, static (_, groups) => groups - 1);
    }

    public void RewardGranted(int coins)
    {
        Interlocked.Increment(ref _rewards);
        Interlocked.Add(ref _coins, coins);
    }

    public ServerStats Read() => new(
        _calls.ToDictionary(calls => calls.Key.TrimStart('/'), calls => Volatile.Read(ref calls.Value.Value)),
        _groupsBySize.Where(groups => groups.Value > 0).ToDictionary(),
        Volatile.Read(ref _rewards),
        Volatile.Read(ref _coins),
        connections.Count);
}

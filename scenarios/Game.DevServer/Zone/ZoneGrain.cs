using Orleans.Concurrency;

namespace Game.DevServer.Zone;

internal interface IZoneGrain : IGrainWithIntegerKey
{
    [AlwaysInterleave]
    Task<int> Teleport(int x, int y);

    /// <summary>The same, but no other call runs in the zone until it ends: the grain's turn is the lock.</summary>
    Task<int> TeleportAlone(int x, int y);
}

[KeepAlive]
internal sealed class ZoneGrain(TimeProvider time) : Grain, IZoneGrain
{
    public const int Size = 64;

    private static readonly TimeSpan SaveTime = TimeSpan.FromMilliseconds(1);

    private readonly int[] _arrivals = new int[Size * Size];

    public async Task<int> Teleport(int x, int y)
    {
        await Task.Delay(SaveTime, time);
        return ++_arrivals[(y * Size) + x];
    }

    public Task<int> TeleportAlone(int x, int y) => Teleport(x, y);
}

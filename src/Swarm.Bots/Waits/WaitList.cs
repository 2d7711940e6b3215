using System.Collections.Immutable;

namespace Swarm.Bots.Waits;

/// <summary>
/// Pending waits, in the order armed. It is copied on change, so a wait armed while a push is handled never sees that push.
/// </summary>
internal sealed class WaitList<TWait>
    where TWait : class
{
    private TWait[] _waits = [];

    public TWait[] Snapshot => Volatile.Read(ref _waits);

    // Waits are armed from any thread: a lone bot's caller is not on its scheduler.
    public void Add(TWait wait) => ImmutableInterlocked.Update(ref _waits, static (waits, wait) => [.. waits, wait], wait);

    public void Remove(TWait wait) =>
        ImmutableInterlocked.Update(ref _waits, static (waits, wait) => Array.FindAll(waits, other => other != wait), wait);
}

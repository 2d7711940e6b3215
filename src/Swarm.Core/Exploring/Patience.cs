using System.Collections.Concurrent;

namespace Swarm.Core.Exploring;

/// <summary>
/// Cuts the wait for an <c>Eventually</c> that has once failed after its full time. A search and its shrinking meet the same failure
/// hundreds of times, and would otherwise do little but wait.
/// </summary>
internal sealed class Patience
{
    private static readonly TimeSpan Shortest = TimeSpan.FromMilliseconds(300);

    private readonly Lock _gate = new();
    private readonly ConcurrentDictionary<string, bool> _failed = new();
    private double _slowMs;

    public TimeSpan For(string property, TimeSpan full) =>
        _failed.ContainsKey(property) && Shortest + TimeSpan.FromMilliseconds(3 * Volatile.Read(ref _slowMs)) is var cut && cut < full
            ? cut
            : full;

    public void NoteFailed(string property) => _failed.TryAdd(property, true);

    // The slowest of late: the first waits also pay for compiling code, at both ends.
    public void NoteSettled(TimeSpan took)
    {
        lock (_gate)
        {
            _slowMs = Math.Max(took.TotalMilliseconds, _slowMs * 0.99);
        }
    }
}

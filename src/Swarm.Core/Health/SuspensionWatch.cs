using System.Diagnostics;

namespace Swarm.Core.Health;

/// <summary>
/// Notices when the whole process stood still, as it does for SIGSTOP, a laptop's sleep, a paused virtual machine or a long garbage
/// collection. Its thread does nothing but sleep, so it is late only then.
/// </summary>
internal sealed class SuspensionWatch : IDisposable
{
    private static readonly TimeSpan Nap = TimeSpan.FromMilliseconds(50);
    private static readonly TimeSpan ShortestPause = TimeSpan.FromMilliseconds(100);

    // Where many threads want a core, one that wakes may wait nearly this long for its turn.
    private static readonly TimeSpan ShortestFreeze = TimeSpan.FromMilliseconds(500);

    private readonly Lock _gate = new();
    private (long Timestamp, DateTime Wall, TimeSpan Collecting) _lastSeen = Read();
    private (TimeSpan All, TimeSpan Busy) _paused;
    private volatile bool _isDisposed;

    public SuspensionWatch() => new Thread(Watch) { IsBackground = true, Name = "Swarm suspension watch" }.Start();

    /// <summary>How long the process has stood still since the last call, and how much of that was for want of CPU.</summary>
    public (TimeSpan All, TimeSpan Busy) Take()
    {
        lock (_gate)
        {
            Look();
            (var paused, _paused) = (_paused, default);
            return paused;
        }
    }

    public void Dispose() => _isDisposed = true;

    private static (long, DateTime, TimeSpan) Read() => (Stopwatch.GetTimestamp(), DateTime.UtcNow, GC.GetTotalPauseDuration());

    private void Watch()
    {
        while (!_isDisposed)
        {
            Thread.Sleep(Nap);
            Look();
        }
    }

    private void Look()
    {
        lock (_gate)
        {
            // The steady clock does not count a machine's sleep, and the wall clock does.
            var (before, now) = (_lastSeen, _lastSeen = Read());
            var late = TimeSpan.FromTicks(
                Math.Max(Stopwatch.GetElapsedTime(before.Timestamp, now.Timestamp).Ticks, (now.Wall - before.Wall).Ticks)) - Nap;
            if (late >= ShortestPause && !Debugger.IsAttached)
            {
                var collecting = now.Collecting - before.Collecting;
                _paused = (_paused.All + late, _paused.Busy + (late - collecting < ShortestFreeze ? late : collecting));
            }
        }
    }
}

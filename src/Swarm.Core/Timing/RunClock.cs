using System.Runtime;

namespace Swarm.Core.Timing;

/// <summary>The run's clock on one agent, and conversions between timestamps and times.</summary>
internal sealed class RunClock(TimeProvider time, TimeSpan warmup, TimeSpan offset)
{
    private const long NotStarted = long.MaxValue;

    private readonly double _nanosecondsPerTick = 1e9 / time.TimestampFrequency;
    private readonly (DateTimeOffset Wall, long Timestamp) _anchor = (time.GetUtcNow() + offset, time.GetTimestamp());
    private long _start = NotStarted;
    private long _warmupEnd;

    public TimeProvider Time => time;

    public long Now => time.GetTimestamp();

    public long WarmupEnd => _warmupEnd;

    public bool HasStarted => Volatile.Read(ref _start) != NotStarted;

    public long? StartedAt => HasStarted ? _start : null;

    /// <summary>The controller's time of day. It moves evenly, even if this machine's wall clock is set.</summary>
    public DateTimeOffset SharedNow => _anchor.Wall + time.GetElapsedTime(_anchor.Timestamp);

    /// <summary>False for a clock that a test moves, on which compiling and collecting take no time.</summary>
    public bool IsReal => time == TimeProvider.System;

    /// <summary>How long this process has spent compiling code.</summary>
    public TimeSpan Compiled => IsReal ? JitInfo.GetCompilationTime() : TimeSpan.Zero;

    /// <summary>How long this process has paused to collect garbage.</summary>
    public TimeSpan Collected => IsReal ? GC.GetTotalPauseDuration() : TimeSpan.Zero;

    public void Start()
    {
        var now = Now;
        _warmupEnd = now + ToTicks(warmup);
        Volatile.Write(ref _start, now);
    }

    public bool IsWarmup(long timestamp) => timestamp < _warmupEnd && timestamp >= _start;

    /// <summary>The timestamp at which the started clock shows <paramref name="elapsed"/>.</summary>
    public long At(TimeSpan elapsed) => _start + ToTicks(elapsed);

    /// <summary>What the clock showed at <paramref name="timestamp"/>: 0 before its start.</summary>
    public TimeSpan ElapsedAt(long timestamp) => timestamp > _start ? time.GetElapsedTime(_start, timestamp) : TimeSpan.Zero;

    public long ToTicks(TimeSpan span) => (long)((Int128)span.Ticks * time.TimestampFrequency / TimeSpan.TicksPerSecond);

    public long ToNanoseconds(long ticks) => (long)(ticks * _nanosecondsPerTick);
}

using System.Diagnostics;
using System.Net.Sockets;
using System.Runtime;
using Swarm.Results;

namespace Swarm.Core.Health;

/// <summary>Watches this process. It measures the machine, so it uses the real clock whatever the run's is.</summary>
internal sealed class HealthMonitor : IThreadPoolWorkItem, IDisposable
{
    // Counting walks every descriptor, which with thousands of bots is too much work for each second.
    private static readonly TimeSpan DescriptorPeriod = TimeSpan.FromSeconds(5);

    private readonly long? _descriptorLimit = DescriptorLimit.Read();
    private readonly Lock _gate = new();
    private SuspensionWatch? _suspensions;
    private Histogram _threadDelay = new();
    private long? _probeQueuedAt;
    private (long At, TimeSpan Cpu, TimeSpan GcPause, TimeSpan Compiling) _last = ReadProcess();
    private (long At, long? Count) _descriptors;
    private (TimeSpan Total, TimeSpan Longest) _gcPauses = (GC.GetTotalPauseDuration(), TimeSpan.Zero);
    private long _outOfPorts;
    private long _outOfDescriptors;
    private long _droppedDatagrams;

    /// <summary>Begins to watch for the process being suspended, until it is disposed.</summary>
    public void Start() => _suspensions = new SuspensionWatch();

    public void Dispose() => _suspensions?.Dispose();

    /// <summary>Measures how long work waits for a thread. While the last probe still waits, its age is the sample.</summary>
    public void Probe()
    {
        lock (_gate)
        {
            NoteGcPauses();
            if (_probeQueuedAt is null)
            {
                _probeQueuedAt = Stopwatch.GetTimestamp();
                ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
            }
            else
            {
                RecordProbe();
            }
        }
    }

    void IThreadPoolWorkItem.Execute()
    {
        lock (_gate)
        {
            RecordProbe();
            _probeQueuedAt = null;
        }
    }

    /// <summary>Notes an error that was this machine's fault and not the backend's.</summary>
    public void Inspect(Exception? error)
    {
        for (; error is not null; error = error.InnerException)
        {
            switch ((error as SocketException)?.SocketErrorCode)
            {
                case SocketError.TooManyOpenSockets:
                    Interlocked.Increment(ref _outOfDescriptors);
                    return;
                case SocketError.AddressNotAvailable or SocketError.AddressAlreadyInUse or SocketError.NoBufferSpaceAvailable:
                    Interlocked.Increment(ref _outOfPorts);
                    return;
            }
        }
    }

    public void CountDroppedDatagrams(long count) => Interlocked.Add(ref _droppedDatagrams, count);

    /// <summary>The figures since the last call.</summary>
    public HealthSample Take()
    {
        var (before, now) = (_last, _last = ReadProcess());
        var seconds = Stopwatch.GetElapsedTime(before.At, now.At).TotalSeconds;
        if (_descriptors.At == 0 || Stopwatch.GetElapsedTime(_descriptors.At) >= DescriptorPeriod)
        {
            _descriptors = (now.At, DescriptorLimit.CountOpen());
        }

        Histogram threadDelay;
        TimeSpan longestGcPause;
        lock (_gate)
        {
            (threadDelay, _threadDelay) = (_threadDelay, new());
            NoteGcPauses();
            (longestGcPause, _gcPauses.Longest) = (_gcPauses.Longest, TimeSpan.Zero);
        }

        var suspended = _suspensions?.Take() ?? default;
        return new HealthSample
        {
            Seconds = seconds,
            Cpu = seconds > 0 ? Math.Min(1, (now.Cpu - before.Cpu).TotalSeconds / seconds / Environment.ProcessorCount) : 0,
            Cores = Environment.ProcessorCount,
            SharedCores = SharedCores.Name,
            ProcessId = Environment.ProcessId,
            GcPauseMs = (now.GcPause - before.GcPause).TotalMilliseconds,
            LongestGcPauseMs = longestGcPause.TotalMilliseconds,
            CompilingMs = (now.Compiling - before.Compiling).TotalMilliseconds,
            SuspendedSeconds = suspended.All.TotalSeconds,
            SuspendedBusySeconds = suspended.Busy.TotalSeconds,
            MemoryBytes = ReadMemory(),
            Descriptors = _descriptors.Count,
            DescriptorLimit = _descriptorLimit,
            OutOfPorts = Interlocked.Exchange(ref _outOfPorts, 0),
            OutOfDescriptors = Interlocked.Exchange(ref _outOfDescriptors, 0),
            DroppedDatagrams = Interlocked.Exchange(ref _droppedDatagrams, 0),
            ThreadDelay = threadDelay,
        };
    }

    private static (long, TimeSpan, TimeSpan, TimeSpan) ReadProcess() =>
        (Stopwatch.GetTimestamp(), Environment.CpuUsage.TotalTime, GC.GetTotalPauseDuration(), JitInfo.GetCompilationTime());

    private static long ReadMemory() => Math.Max(Environment.WorkingSet, GC.GetTotalMemory(forceFullCollection: false));

    private void NoteGcPauses()
    {
        var total = GC.GetTotalPauseDuration();
        _gcPauses = (total, TimeSpan.FromTicks(Math.Max(_gcPauses.Longest.Ticks, (total - _gcPauses.Total).Ticks)));
    }

    private void RecordProbe() => _threadDelay.Record((long)Stopwatch.GetElapsedTime(_probeQueuedAt ?? 0).TotalNanoseconds);
}

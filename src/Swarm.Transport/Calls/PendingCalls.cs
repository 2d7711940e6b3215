using Swarm.Abstractions;

namespace Swarm.Transport.Calls;

/// <summary>
/// The open calls of one connection, by id. One timer serves all their deadlines. It is left running when a call ends, so a busy
/// connection sets it once per timeout period rather than twice per call.
/// </summary>
internal sealed class PendingCalls(TimeProvider time) : IDisposable
{
    private static readonly TimeSpan LongestSleep = TimeSpan.FromHours(1);

    private readonly Dictionary<long, IPendingCall> _calls = [];
    private ITimer? _timer;
    private long _timerDue = long.MaxValue;
    private bool _disposed;

    public long LastId { get; private set; }

    public void Add(IPendingCall call)
    {
        lock (_calls)
        {
            call.Id = ++LastId;
            _calls.Add(call.Id, call);
            WakeBy(call.Deadline);
        }
    }

    /// <summary>Watches the deadline of a call that was told to expire, and has moved it instead.</summary>
    public void WakeFor(IPendingCall call)
    {
        lock (_calls)
        {
            WakeBy(call.Deadline);
        }
    }

    /// <summary>True for exactly one caller, who then has the right to end the call.</summary>
    public bool Remove(IPendingCall call)
    {
        lock (_calls)
        {
            return _calls.Remove(call.Id);
        }
    }

    public IPendingCall? Find(long id)
    {
        lock (_calls)
        {
            return _calls.GetValueOrDefault(id);
        }
    }

    /// <summary>The open calls, oldest first.</summary>
    public IPendingCall[] Snapshot()
    {
        lock (_calls)
        {
            return [.. _calls.Values.OrderBy(call => call.Id)];
        }
    }

    public void AbandonAll(Ending ending) => Array.ForEach(Snapshot(), call => call.Abandon(ending));

    public void Interrupt(Interruption reason)
    {
        foreach (var call in Snapshot().Where(call => reason == Interruption.BotEnded || !call.OutlastsIteration))
        {
            call.Abandon(Ending.Of(reason));
        }
    }

    public void Dispose()
    {
        lock (_calls)
        {
            _disposed = true;
            _timer?.Dispose();
        }
    }

    private void WakeBy(long deadline)
    {
        if (deadline >= _timerDue || _disposed)
        {
            return;
        }

        _timerDue = deadline;
        var milliseconds = ((double)deadline - time.GetTimestamp()) * 1000 / time.TimestampFrequency;
        var sleep = TimeSpan.FromMilliseconds(Math.Clamp(Math.Ceiling(milliseconds), 1, LongestSleep.TotalMilliseconds));
        (_timer ??= CreateTimer()).Change(sleep, Timeout.InfiniteTimeSpan);
    }

    private ITimer CreateTimer()
    {
        // The timer outlives the call that made it, and must not keep that call's span and test context alive.
        using var flow = ExecutionContext.SuppressFlow();
        return time.CreateTimer(
            static calls => ((PendingCalls)calls!).ExpireOverdue(), this, Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
    }

    private void ExpireOverdue()
    {
        IPendingCall[] overdue;
        lock (_calls)
        {
            var now = time.GetTimestamp();
            var deadlines = Array.ConvertAll(Snapshot(), call => (Call: call, call.Deadline));
            overdue = [.. deadlines.Where(open => open.Deadline <= now).Select(open => open.Call)];
            _timerDue = long.MaxValue;
            WakeBy(deadlines.Select(open => open.Deadline).Where(deadline => deadline > now).DefaultIfEmpty(long.MaxValue).Min());
        }

        Array.ForEach(overdue, call => call.Expire());
    }
}
